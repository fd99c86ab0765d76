-- No annotator gives a rare label under half as often as gold and their peers do, or hardly ever
-- where there is no gold. On a common label, annotator_bias finds this.
-- Severity: warning
-- Expect: >= 0.5
-- See: report bias
-- Names: annotators
-- Rank: 28
-- Applies: exists (from annotator_counts join tasks using (task)
--   where reference != 'none' and (scale = 'nominal' or positive is not null))
-- Skipped: it needs a nominal or binary task with annotator ids, and gold or peers
with low as (
    select
        l.task, l.annotator, l.label,
        arg_max(c, c.reference = l.reference) as shown,
        max(ratio(c.annotator_rate, c.reference_rate)) as largest_share,
        bool_or(c.reference = 'gold') as has_gold
    from annotator_leanings as l
    inner join tasks as t using (task_no)
    inner join annotator_comparisons as c
        on l.task = c.task and l.annotator = c.annotator and l.label = c.label
    cross join settings as s
    where
        c.dimension = 'all' and c.n_items >= s.min_items and t.is_primary and l.gap < 0
        and l.size <= s.max_bias and not l.is_shared
    group by l.task, l.annotator, l.label
)

select
    concat(task, '/', annotator) as key,
    ratio(shown.annotator_rate, shown.reference_rate) as value,
    concat(shown.reference, ' rate ', fixed(shown.reference_rate)) as expected,
    concat('rate ', fixed(shown.annotator_rate)) as found,
    format(
        '{} {} gives {} = {}: {} against {} {} on {}.', annotator_called(annotator),
        if(value = 0, 'never', 'seldom'), task, label, fixed(shown.annotator_rate),
        if(shown.reference = 'gold', 'gold''s', 'their peers'''), fixed(shown.reference_rate),
        counted(shown.n_items, 'item')
    ) as message
from low
where largest_share < if(has_gold, 0.5, 0.2)
qualify row_number() over (partition by task, annotator order by value, label) = 1
order by value, key
