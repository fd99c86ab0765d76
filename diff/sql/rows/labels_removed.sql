-- Which items that are still there have lost a gold label?
select o.item_id, concat(o.item_id, ' ', o.task) as subject, o.label as before, null as after
from old.matched_gold_labels as o
anti join new.matched_gold_labels as n on o.task = n.task and o.item_id = n.item_id
where o.item_id in (select i.item_id from new.matched_item_rows as i)
