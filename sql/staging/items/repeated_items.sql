-- Which rows of the item file repeat the id of an earlier row?
-- Row: one such row.
-- Build: scratch
with repeated_ids as (
    select item_id, min(item_no) as first_item_no
    from item_rows
    where item_id is not null
    group by item_id
    having count(*) > 1
)

select i.source_no, i.item_no, i.item_id
from item_rows as i
inner join repeated_ids as r using (item_id)
where i.item_no > r.first_item_no
