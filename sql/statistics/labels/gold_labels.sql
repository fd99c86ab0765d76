-- What is each item's gold label?
-- Row: one item and task. Without a gold file it is the majority, and a tied item has no row.
select l.task, k.item_id, l.label
from item_gold as g
inner join item_keys as k using (item_no)
inner join task_labels as l on g.task_no = l.task_no and g.gold_no = l.label_no
