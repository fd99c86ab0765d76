-- How common is each label, and where do its items come from?
-- Row: one label in one slice, over the items that have a gold label.
-- Formula: the interval is Wilson's, on the items over their design effect under text_group.
-- Null: is_positive and has_too_few without a positive label; class_share if no item has the label;
-- the interval if the note says so.
-- .rate: n_label / n_items
-- .class_share: this slice's share of all items that have the label
-- .is_positive: whether this is the task's positive label
-- .has_too_few: whether the slice has fewer positives than min_positives
with sizes as (
    select task, dimension, slice, cast(sum(n_items) as bigint) as n_items
    from gold_counts
    group by task, dimension, slice
),

tallied as (
    select
        s.task, s.dimension, s.slice, l.label, l.label_no, s.n_items,
        coalesce(g.n_items, 0) as n_label,
        l.label = t.positive as is_positive,
        s.n_items / coalesce(d.design_effect, 1e0) as n_effective,
        case when d.n_groups < 5 then 'no interval from under five groups of items' end as note
    from sizes as s
    inner join tasks as t using (task)
    inner join task_labels as l on s.task = l.task
    left join gold_counts as g
        on s.task = g.task and s.dimension = g.dimension and s.slice = g.slice and l.label = g.label
    left join design_effects as d
        on
            s.task = d.task and s.dimension = d.dimension and s.slice = d.slice
            and l.label = d.subject and d.quantity = 'rate'
)

select
    c.task, c.dimension, c.slice, c.label, c.n_items, c.n_label,
    ratio(c.n_label, c.n_items) as rate,
    if(c.note is null, greatest(wilson(rate * c.n_effective, c.n_effective, -1), 0), null)
        as ci_low,
    if(c.note is null, least(wilson(rate * c.n_effective, c.n_effective, 1), 1), null) as ci_high,
    ratio(c.n_label, sum(c.n_label) over (partition by c.task, c.dimension, c.label))
        as class_share,
    c.is_positive,
    max(case when c.is_positive then c.n_label end) over (partition by c.task, c.dimension, c.slice)
    < k.min_positives as has_too_few,
    c.label_no, c.note
from tallied as c
cross join settings as k
