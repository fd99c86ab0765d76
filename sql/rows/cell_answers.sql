-- Which label does each cell give, before conditions and repeats are looked at?
-- Row: one task's label on one row.
select
    c.source_no,
    c.row_no,
    c.item_no,
    c.cell_no,
    c.rater_no,
    l.task_no,
    l.root_task_no,
    l.question_no,
    l.label_no,
    l.n_labels,
    l.is_conditional,
    l.token,
    l.token_capacity
from placed_cells as c
inner join spelling_labels as l on c.spelling_no = l.spelling_no
