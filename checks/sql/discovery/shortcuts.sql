-- No surface feature of the text, and no single field of several, predicts the label.
-- Severity: warning
-- Expect: <= 0
-- See: report shortcuts
-- Rank: 40
-- Shown: 2
-- Applies: exists (select 1 from feature_counts where kind != 'slice' group by task, feature
--   having min(value) != max(value))
-- Skipped: no feature of the text varies
with relating as (
    select task from task_labels
    where regexp_matches(lower(label), 'entail|contradict|paraphras|refute')
),

described as (
    select
        s.*,
        s.balanced_accuracy - s.chance as gain,
        -- A mark in one field is in the whole text too, and is one fault.
        if(s.kind = 'field', split_part(s.feature, ' in ', 1), s.feature) as cue,
        -- A review's body should give its label. A hypothesis without its premise should not.
        s.kind = 'words'
        and s.task not in (select r.task from relating as r)
        and not regexp_matches(
            lower(s.feature), 'premise|hypothes|claim|evidence|(sentence|sent|question)_?[12ab]$'
        ) as may_be_meant
    from shortcut_summaries as s
    where s.kind != 'slice'
)

select
    concat(d.task, '/', d.cue) as key,
    coalesce(max(d.margin) filter (where d.kind = 'text') over own, d.margin) as value,
    list_append(string_split(d.systems, '; '), d.cue) as subjects,
    concat('balanced accuracy near ', fixed(d.chance)) as expected,
    concat(
        'held-out ', d.scores, ': ' || d.systems,
        '. "' || d.label || '" is ' || d.rates
    ) as found,
    concat(
        case d.kind
            when 'words' then concat('The ', d.feature, ' alone predict ')
            else concat(
                upper(d.feature[1]), d.feature[2:],
                if(d.cue = 'digits', ' alone predict ', ' alone predicts ')
            )
        end,
        d.task, ' on ', counted(d.n_items, 'held-out item'), ', with ', d.scores,
        case when d.kind != 'words' then ': "' || d.label || '" is ' || d.rates end,
        '.',
        case when d.may_be_meant then ' That matters if the task is meant to need every field.' end
    ) as message,
    if(d.gain >= 2 * k.min_shortcut_margin and not d.may_be_meant, 'warning', 'info') as severity
from described as d
cross join settings as k
window own as (partition by d.task, d.cue)
qualify row_number() over (own order by round(d.gain, 9) desc, d.kind asc, d.feature asc) = 1
order by d.gain desc, key asc
