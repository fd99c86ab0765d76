-- Which labels count?
-- Row: one rater's first label for one item and task, where the task applies.
with given_labels as not materialized (
    select c.source_no, c.row_no, c.item_no, c.combination_no, c.rater_no, l.*
    from placed_cells as c
    inner join cell_labels as l using (cell_no)
),

applicable_labels as (
    select * from given_labels
    where not is_conditional
    union all
    select a.*
    from given_labels as a
    inner join met_conditions as m
        on a.source_no = m.source_no and a.row_no = m.row_no and a.question_no = m.question_no
    where a.is_conditional and m.does_apply
)

select a.*
from applicable_labels as a
anti join repeated_ratings as r
    on a.source_no = r.source_no and a.row_no = r.row_no and a.root_task_no = r.task_no
