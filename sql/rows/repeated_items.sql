-- Which rows of the item file repeat the id of an earlier row?
-- Row: one such row.
-- Build: table
with repeated as (
    select
        item_id,
        min(item_no) as first_item_no
    from item_rows
    where item_id is not null
    group by item_id
    having count(*) > 1
)

select
    i.item_no,
    i.item_id
from item_rows as i
inner join repeated as r on i.item_id = r.item_id
where i.item_no > r.first_item_no
