-- Neither an item's place in the file nor its id predicts its label. No model of the text sees
-- either, and many files are sorted by label, so this is a note.
-- Severity: info
-- Expect: <= 0
-- See: sql "from feature_accuracy"
-- Rank: 42
-- Applies: exists (select 1 from order_counts group by task, feature
--   having min(label) != max(label))
-- Skipped: too few items with different labels, or an earlier labelaudit loaded the release
with scored as (select * from feature_accuracy),

-- A file that is laid out by batch or source has the base rates of that column, which has its note.
explained as (
    select s.task, max(s.balanced_accuracy) as by_column
    from scored as s
    inner join dimensions as d on s.kind = 'slice' and s.feature = d.dimension
    where s.is_beyond_chance and not d.is_split and not d.is_tied_to_labels
    group by s.task
),

strong as (
    select
        s.*,
        starts_with(s.feature, 'row') as is_row,
        regexp_extract(s.feature, ' in .*') as place
    from scored as s
    cross join settings as k
    left join explained as e using (task)
    where
        s.kind = 'order' and s.is_beyond_chance
        and s.balanced_accuracy - s.chance >= 2 * k.min_shortcut_margin
        and s.balanced_accuracy > coalesce(e.by_column, 0) + k.min_shortcut_margin
)

select
    task as key,
    balanced_accuracy - chance as value,
    concat('balanced accuracy near ', fixed(chance)) as expected,
    concat(fixed(balanced_accuracy), ' from ', feature) as found,
    concat(
        case
            when bool_and(is_row) over own then 'Position in the file predicts '
            when bool_or(is_row) over own then 'Position in the file and the item id predict '
            else 'The item id predicts '
        end,
        task, place, ', with held-out balanced accuracy ', fixed(balanced_accuracy), ' (chance ',
        fixed(chance), '). ',
        if(
            bool_or(is_row) over own,
            'Shuffle the rows before you split or sample them.',
            'Keep the ids from any system that is scored.'
        )
    ) as message
from strong
window own as (partition by task, place)
qualify
    row_number() over (partition by task order by balanced_accuracy - chance desc, feature desc) = 1
order by value desc, key asc
