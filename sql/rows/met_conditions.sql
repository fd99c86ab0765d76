-- On which rows does each conditional column apply?
-- Row: one row and one column for which some step is met.
-- Build: table
with met_steps as (
    select a.source_no, a.row_no, k.question_no, k.step
    from cell_answers as a
    inner join conditions as k on a.task_no = k.parent_task_no and a.label_no = k.parent_label_no
    union
    select c.source_no, c.row_no, k.question_no, k.step
    from placed_cells as c
    inner join sliced_cells as s on c.cell_no = s.cell_no
    inner join conditions as k
        on s.dimension = k.dimension and label_key(s.slice) = label_key(k.slice)
)

select
    m.source_no,
    m.row_no,
    m.question_no,
    count(*) = max(q.n_conditions) as does_apply,
    bool_or(m.step = 1) as has_parent
from met_steps as m
inner join questions as q on m.question_no = q.question_no
group by m.source_no, m.row_no, m.question_no
