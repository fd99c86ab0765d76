-- Which row stands for each item?
-- Row: one item, from the first row that has its id.
select i.*
from item_rows as i
anti join repeated_items as r on i.item_no = r.item_no
where i.item_id is not null
