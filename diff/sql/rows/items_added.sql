-- Which items does only the new item file have?
select distinct n.item_id, n.item_id as subject, null as before, null as after
from new.matched_item_rows as n
anti join old.matched_item_rows as o on n.item_id = o.item_id
where n.item_id is not null
