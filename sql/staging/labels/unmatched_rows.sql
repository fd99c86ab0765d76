-- Which rows have an id that no item has, as it is spelt?
-- Row: one such row. If one item's id is spelt alike, the row is that item's. Otherwise an item
-- that is annotated is an orphan, and is numbered below 0, clear of the item file's.
-- Build: scratch
with unmatched as (
    select distinct c.source_no, c.role, c.row_no, c.item_id, label_key(c.item_id) as item_key
    from label_cells as c
    inner join coded_cells as k using (source_no, row_no)
    where k.item_no is null
),

alike as (
    select
        label_key(item_id) as item_key, max(item_no) as item_no,
        max(combination_no) as combination_no
    from item_index
    where exists (select 1 from unmatched)
    group by item_key
    having count(*) = 1
)

select
    u.source_no, u.row_no, u.item_id,
    a.item_no is not null as is_known,
    coalesce(a.combination_no, no_combination()) as combination_no,
    row_key(coalesce(
        a.item_no,
        -1 - min(if(u.role = 'annotations', u.row_no, null)) over (partition by u.item_key)
    )) as item_no
from unmatched as u
left join alike as a using (item_key)
