-- How alike are the gold labels of items of one group?
-- Row: one label in one slice that has groups. See design_effects for the columns.
-- Build: scratch
with by_group as (
    select g.task_no, s.slice_no, i.text_group, g.gold_no, count(*) as n_label
    from item_gold as g
    inner join grouped_items as i using (item_no)
    inner join combination_slices as s using (combination_no)
    group by all
),

sized as (
    select *, sum(n_label) over (partition by task_no, slice_no, text_group) as n_in_group
    from by_group
),

-- Ordered pairs of items in one group: those whose first has the label, and those where both do.
pairs as (
    select
        task_no, slice_no, gold_no,
        sum(n_label * (n_in_group - 1)) as n_first,
        sum(n_label * (n_label - 1)) as n_both
    from sized
    group by all
),

totals as (
    select task_no, slice_no, sum(n_first) as n_pairs from pairs
    group by all
),

rates as (
    select
        t.task_no, t.slice_no, l.label, t.n_pairs,
        coalesce(p.n_first, 0) as n_first,
        coalesce(p.n_both, 0) as n_both,
        coalesce(g.n_items, 0) as n_label,
        sum(g.n_items) over (partition by t.task_no, t.slice_no) as n_items
    from totals as t
    inner join slices as s using (slice_no)
    inner join task_labels as l using (task_no)
    left join gold_counts as g
        on l.task = g.task and s.dimension = g.dimension and s.slice = g.slice and l.label = g.label
    left join pairs as p
        on t.task_no = p.task_no and t.slice_no = p.slice_no and l.label_no = p.gold_no
)

select
    task_no, slice_no,
    'rate' as quantity,
    label as subject,
    n_items, n_pairs,
    n_label * (1 - ratio(n_label, n_items)) as squares,
    n_both - 2 * ratio(n_label, n_items) * n_first
    + power(ratio(n_label, n_items), 2) * n_pairs as products
from rates
