-- How many items have each gold label?
-- Row: one label that occurs in one slice.
with by_cell as (
    select
        task_no,
        cell_no,
        gold_no,
        count(*) as n_items
    from item_gold
    group by task_no, cell_no, gold_no
)

select
    l.task,
    s.dimension,
    s.slice,
    l.label,
    cast(sum(g.n_items) as bigint) as n_items
from by_cell as g
inner join sliced_cells as s on g.cell_no = s.cell_no
inner join task_labels as l on g.task_no = l.task_no and g.gold_no = l.label_no
group by l.task, s.dimension, s.slice, l.label
