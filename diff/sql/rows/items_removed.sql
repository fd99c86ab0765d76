-- Which items does only the old item file have?
select distinct o.item_id, o.item_id as subject, null as before, null as after
from old.matched_item_rows as o
anti join new.matched_item_rows as n on o.item_id = n.item_id
where o.item_id is not null
