-- Which label does each distinct cell give each task?
-- Row: one cell and one task. Off the scale, a rating is missing and a prediction is label -1.
-- Build: table
with answered as (
    select distinct
        v.spelling_no,
        v.source_no,
        t.task_no,
        coalesce(l.label_no, -1) as label_no
    from spelling_values as v
    inner join tasks as t on v.question_no = t.question_no
    left join task_labels as l on t.task_no = l.task_no and v.label = l.label
    where t.category is null and (l.label_no is not null or (v.source_no >= 2 and not v.is_empty))
    union all
    select
        v.spelling_no,
        v.source_no,
        t.task_no,
        case
            when bool_or(v.label = t.category) then 1
            when bool_or(v.source_no >= 2 and v.label is null and not v.is_empty) then -1
            else 0
        end as label_no
    from spelling_values as v
    inner join tasks as t on v.question_no = t.question_no
    inner join questions as q on v.question_no = q.question_no
    inner join spellings as c on v.spelling_no = c.spelling_no
    where t.category is not null and (q.is_blank_none or stripped(c.cell) != '')
    group by v.spelling_no, v.source_no, t.task_no
),

sized as (
    select
        task_no,
        max(n_labels) as n_labels,
        cast(floor(62 / max(n_labels)) as integer) as n_bits
    from task_labels
    group by task_no
)

select
    a.spelling_no,
    a.task_no,
    t.root_task_no,
    t.question_no,
    a.label_no,
    s.n_labels,
    q.n_conditions > 0 and a.source_no < 2 as is_conditional,
    -- Each label has its own bit field, so a sum of tokens spells out an item's vote counts.
    cast(1 as bigint) << (s.n_bits * greatest(a.label_no, 0)) as token,
    cast(1 as bigint) << s.n_bits as token_capacity
from answered as a
inner join tasks as t on a.task_no = t.task_no
inner join questions as q on t.question_no = q.question_no
inner join sized as s on a.task_no = s.task_no
