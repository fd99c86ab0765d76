-- Which row stands for each item?
-- Row: one item, from the first row that has its id.
select i.*
from item_rows as i
where
    i.item_id is not null
    and not exists (
        select 1 from repeated_items as r
        where r.item_id = i.item_id and r.first_item_no < i.item_no
    )
