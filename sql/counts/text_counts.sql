-- How many items of each gold class have text?
-- Row: the public or the gated texts of one label in one slice.
with by_cell as (
    select g.task_no, g.cell_no, g.gold_no, x.is_gated, count(*) as n_texts
    from item_texts as x
    inner join item_gold as g on x.item_no = g.item_no
    group by g.task_no, g.cell_no, g.gold_no, x.is_gated
)

select
    l.task,
    s.dimension,
    s.slice,
    l.label,
    c.is_gated,
    cast(sum(c.n_texts) as bigint) as n_texts
from by_cell as c
inner join sliced_cells as s on c.cell_no = s.cell_no
inner join task_labels as l on c.task_no = l.task_no and c.gold_no = l.label_no
group by l.task, s.dimension, s.slice, l.label, c.is_gated
