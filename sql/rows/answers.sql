-- Which labels count?
-- Row: one rater's first label for one item and task, where the task applies.
with applicable as (
    select * from cell_answers
    where not is_conditional
    union all
    select a.*
    from cell_answers as a
    inner join met_conditions as m
        on a.source_no = m.source_no and a.row_no = m.row_no and a.question_no = m.question_no
    where a.is_conditional and m.does_apply
)

select a.*
from applicable as a
where not exists (
    select 1 from repeated_ratings as r
    where r.source_no = a.source_no and r.row_no = a.row_no and r.task_no = a.root_task_no
)
