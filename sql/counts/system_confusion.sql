-- What is each system's confusion matrix?
-- Row: one cell that is not zero, in one slice.
-- .predicted: the system's label; NULL for an answer off the scale, which counts as wrong
with by_cell as (
    select task_no, cell_no, rater_no, gold_no, label_no, count(*) as n_items
    from scored_predictions
    group by task_no, cell_no, rater_no, gold_no, label_no
)

select
    g.task,
    s.dimension,
    s.slice,
    r.rater as system,
    g.label as gold,
    p.label as predicted,
    cast(sum(c.n_items) as bigint) as n_items
from by_cell as c
inner join sliced_cells as s on c.cell_no = s.cell_no
inner join raters as r on c.rater_no = r.rater_no
inner join task_labels as g on c.task_no = g.task_no and c.gold_no = g.label_no
left join task_labels as p on c.task_no = p.task_no and c.label_no = p.label_no
group by g.task, s.dimension, s.slice, r.rater, g.label, p.label
