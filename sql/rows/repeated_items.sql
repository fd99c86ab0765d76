-- Which item ids stand on more than one row?
-- Row: one such id.
-- Build: table
select
    item_id,
    min(item_no) as first_item_no
from item_rows
where item_id is not null
group by item_id
having count(*) > 1
