-- Which label does each distinct cell give each task?
-- Row: one cell and one task. A rating off the scale has no row. A prediction off the scale has a
-- row with no label, since it counts as wrong.
-- Build: scratch
with cell_answers as (
    select distinct v.cell_no, v.role, t.task_no, l.label_no
    from cell_values as v
    inner join tasks as t using (question_no)
    left join task_labels as l using (task_no, label)
    where
        t.category is null
        and (l.label_no is not null or (v.role = 'predictions' and not v.is_empty))
    union all
    -- A category's labels are no (0) and yes (1).
    select
        v.cell_no, v.role, t.task_no,
        case
            when bool_or(v.label = t.category) then 1
            when bool_or(v.role = 'predictions' and v.label is null and not v.is_empty) then null
            else 0
        end as label_no
    from cell_values as v
    inner join tasks as t using (question_no)
    inner join questions as q using (question_no)
    where t.category is not null
    group by v.cell_no, v.role, t.task_no
    -- An empty cell means no category. A missing value is no answer, unless a parent was answered.
    having not bool_and(v.is_missing) or max(q.parent) is not null
)

select
    a.*, t.root_task_no, t.question_no,
    q.n_conditions > 0 and a.role != 'predictions' as is_conditional
from cell_answers as a
inner join tasks as t using (task_no)
inner join questions as q using (question_no)
