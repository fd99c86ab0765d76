-- What is each item's gold label?
-- Row: one item and task. Without a gold file it is the majority, and a tied item has no row; on
-- an ordered scale it is the lower median. On a continuous task it is only the gold file's number.
with all_gold as (
    select task_no, item_no, gold_no from item_gold
    union all
    select v.task_no, v.item_no, v.gold_no
    from item_votes as v
    inner join tasks as t using (task_no)
    where t.is_continuous
)

select l.task, k.item_id, l.label
from all_gold as g
inner join item_keys as k using (item_no)
inner join task_labels as l on g.task_no = l.task_no and g.gold_no = l.label_no
