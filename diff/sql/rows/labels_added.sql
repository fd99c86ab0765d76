-- Which items that were there already have gained a gold label?
select n.item_id, concat(n.item_id, ' ', n.task) as subject, null as before, n.label as after
from new.matched_gold_labels as n
anti join old.matched_gold_labels as o on n.task = o.task and n.item_id = o.item_id
where n.item_id in (select i.item_id from old.matched_item_rows as i)
