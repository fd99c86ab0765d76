-- How many items have each gold label?
-- Row: one label that occurs in one slice.
with by_combination as (
    select
        task_no, combination_no, gold_no,
        count(*) as n_items
    from item_gold
    group by task_no, combination_no, gold_no
)

select
    l.task, s.dimension, s.slice, l.label,
    cast(sum(g.n_items) as bigint) as n_items
from by_combination as g
inner join combination_slices as s using (combination_no)
inner join task_labels as l on g.task_no = l.task_no and g.gold_no = l.label_no
group by l.task, s.dimension, s.slice, l.label
