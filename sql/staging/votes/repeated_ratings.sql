-- Which labels repeat an earlier one by the same rater on the same item?
-- Row: one later label. The order column decides what is earlier, then the file's order.
-- Build: scratch
-- Batch: item_no
with identified_labels as not materialized (
    select c.source_no, l.role, c.row_no, c.item_no, c.rater_no, l.task_no, l.label_no
    from placed_cells as c
    inner join cell_labels as l using (cell_no)
    where l.task_no = l.root_task_no and (c.rater_no != nobody() or l.role = 'gold')
),

repeated_keys as (
    select task_no, item_no, rater_no
    from identified_labels
    group by task_no, item_no, rater_no
    having count(*) > 1
),

turns as (
    select
        a.source_no, a.row_no, a.item_no, a.rater_no, a.task_no,
        row_number() over in_order as turn,
        a.label_no, first_value(a.label_no) over in_order as first_label_no,
        o.order_key, first_value(o.order_key) over in_order as first_order_key
    from identified_labels as a
    inner join repeated_keys using (task_no, item_no, rater_no)
    left join annotation_rows as o
        on a.role = 'annotations' and a.row_no = o.row_no and o.order_key is not null
    window in_order as (
        partition by a.task_no, a.item_no, a.rater_no order by o.order_key, a.row_no
    )
)

select
    source_no, row_no, item_no, rater_no, task_no,
    coalesce(label_no, -1) != coalesce(first_label_no, -1)
    and coalesce(order_key = first_order_key, first_order_key is null) as rests_on_file_order
from turns
where turn > 1
