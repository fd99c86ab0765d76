-- What is each task's scale?
-- Row: one label of one task: as declared, or as found in the files if none is.
-- Build: stored
-- .scale_value: the label's number on an interval or ratio scale, else its place in the order
with found as (
    select distinct t.task_no, v.label
    from cell_values as v
    inner join questions as q using (question_no)
    inner join tasks as t on v.question_no = t.question_no
    where q.is_open and (v.role != 'predictions' or t.is_continuous) and v.label is not null
),

numbered as (
    select task_no, label_no, label from declared_labels
    union all
    select
        task_no,
        row_number() over (partition by task_no order by as_number(label), label) - 1 as label_no,
        label
    from found
)

select
    t.task_no, t.task,
    cast(n.label_no as integer) as label_no,
    n.label,
    case
        when t.scale in ('interval', 'ratio') then as_number(n.label)
        else cast(n.label_no as double)
    end as scale_value,
    count(*) over (partition by t.task_no) as n_labels
from numbered as n
inner join tasks as t using (task_no)
