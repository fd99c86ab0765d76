-- On which rows does each conditional column apply?
-- Row: one row and one column for which some step of its conditions is met.
-- Build: scratch
with met_steps as (
    select c.source_no, c.row_no, k.question_no, k.step
    from placed_cells as c
    inner join cell_labels as l using (cell_no)
    inner join conditions as k on l.task_no = k.parent_task_no and l.label_no = k.parent_label_no
    union
    select c.source_no, c.row_no, k.question_no, k.step
    from placed_cells as c
    inner join combination_slices as s using (combination_no)
    inner join conditions as k
        on s.dimension = k.dimension and label_key(s.slice) = label_key(k.slice)
)

select
    m.source_no, m.row_no, m.question_no,
    count(*) = max(q.n_conditions) as does_apply,
    bool_or(m.step = 1) as has_parent
from met_steps as m
inner join questions as q using (question_no)
group by m.source_no, m.row_no, m.question_no
