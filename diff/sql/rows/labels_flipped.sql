-- Which gold labels differ?
select o.item_id, concat(o.item_id, ' ', o.task) as subject, o.label as before, n.label as after
from old.gold_labels as o
inner join new.gold_labels as n on o.task = n.task and o.item_id = n.item_id
where case when o.label != n.label then label_key(o.label) != label_key(n.label) end
