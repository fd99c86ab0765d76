-- No two items have the same or nearly the same text, least of all across splits or with
-- different labels.
-- Severity: warning
-- Expect: <= 0
-- See: report duplicates
-- Rank: 45
-- Applies: exists (from text_counts)
-- Skipped: no item has text
with sorted as (
    select
        *,
        case
            when kind = 'passage' then 'passage'
            when crosses_splits then 'leak'
            when has_conflict then 'conflict'
            else 'repeat'
        end as key
    from near_duplicates
    -- A text shared on purpose still leaks if it crosses splits.
    where not is_by_design or (crosses_splits and kind != 'passage')
)

select
    key,
    count(*) as value,
    list(concat(least(item_a, item_b), ' and ', greatest(item_a, item_b))) as subjects,
    'distinct texts' as expected,
    first_few(
        list(concat(item_a, ' and ', item_b) order by similarity desc, item_a asc, item_b asc),
        5,
        count(*)
    ) as found,
    concat(
        case key
            when 'leak' then 'Texts repeat across splits in '
            when 'conflict' then 'Texts that are the same or alike have different gold labels in '
            when 'repeat' then 'Texts repeat, wholly or nearly, in '
            else 'Passages are shared in '
        end,
        counted(count(*), 'pair'),
        if(count(*) = 1, ': ', ', such as '),
        split_part(found, ', ', 1),
        '.'
    ) as message,
    if(key = 'passage', 'info', 'warning') as severity
from sorted
group by key
order by list_position(['leak', 'conflict', 'repeat', 'passage'], key)
