-- Which rows of the item file have an id that another row has too, or has but for its spelling?
-- Row: one such row, other than the one that stands for them: the first of the shortest spelling.
-- Build: scratch
-- .fault: repeated_item for the same id; respelt_id for one item under two spellings; alike_id for
--   items that stay apart
with shared_keys as (
    select label_key(item_id) as item_key
    from item_rows
    where item_id is not null
    group by item_key
    having count(*) > 1
),

alike_rows as (
    select
        i.source_no, i.item_no, i.item_id, i.is_gathered, i.text, k.item_key,
        row_number() over (partition by k.item_key order by length(i.item_id), i.item_no) as turn,
        row_number() over (partition by i.item_id order by i.item_no) as turn_of_id
    from item_rows as i
    inner join shared_keys as k on label_key(i.item_id) = k.item_key
),

-- In a file of ratings, two spellings are two items if someone rated both, or their texts differ.
told_apart as (
    select a.item_key
    from label_cells as c
    inner join alike_rows as a on c.item_id = a.item_id and a.is_gathered
    where c.role = 'annotations'
    group by a.item_key, c.rater
    having count(distinct c.item_id) > 1
    union
    select item_key from alike_rows
    group by item_key
    having count(distinct text) > 1
)

select
    a.source_no, a.item_no, a.item_id,
    case
        when a.turn_of_id > 1 then 'repeated_item'
        when a.is_gathered and t.item_key is null then 'respelt_id'
        else 'alike_id'
    end as fault
from alike_rows as a
left join told_apart as t using (item_key)
where a.turn > 1
