-- Which ratings repeat an earlier one by the same rater on the same item?
-- Row: one later rating. The order column decides what is earlier, then the file's order.
-- Build: table
-- Unless: has_no_repeats
with identified as not materialized (
    select source_no, row_no, item_no, rater_no, task_no, label_no
    from cell_answers
    where task_no = root_task_no and (rater_no > 0 or source_no = 0)
),

repeated_keys as (
    select
        a.task_no,
        a.item_no,
        a.rater_no
    from identified as a
    group by a.task_no, a.item_no, a.rater_no
    having count(*) > 1
),

ranked as (
    select
        a.source_no,
        a.row_no,
        a.item_no,
        a.rater_no,
        a.task_no,
        a.label_no,
        o.order_key,
        row_number() over (
            partition by a.task_no, a.item_no, a.rater_no order by o.order_key, a.row_no
        ) as turn,
        min(o.order_key) over (partition by a.task_no, a.item_no, a.rater_no) as first_order_key,
        first_value(a.label_no) over (
            partition by a.task_no, a.item_no, a.rater_no order by o.order_key, a.row_no
        ) as first_label_no
    from identified as a
    inner join repeated_keys as k
        on a.task_no = k.task_no and a.item_no = k.item_no and a.rater_no = k.rater_no
    left join annotation_rows as o
        on a.source_no = 1 and a.row_no = o.row_no and o.order_key is not null
)

select
    source_no,
    row_no,
    item_no,
    rater_no,
    task_no,
    label_no != first_label_no and coalesce(order_key = first_order_key, first_order_key is null)
        as rests_on_file_order
from ranked
where turn > 1
