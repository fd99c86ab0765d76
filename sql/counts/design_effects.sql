-- How many items that share a text_group are worth one independent item?
-- Row: one quantity in one slice in which some items share a group. With no row, the answer is 1.
-- Formula: the cluster-robust variance over the usual one, and at least 1. Each item moves the
-- quantity by some gap; `squares` sums those squared, and `products` sums their products over the
-- `n_pairs` ordered pairs of items in one group. If nothing varies, a group counts as one item.
-- Few groups raise it by the ratio of the squares of Student's t, after Korn and Graubard (1998).
-- .quantity: rate, a metric of system_intervals, or observed or kappa for agreement
-- .subject: the label of a rate, or the system; empty for agreement
-- .n_groups: the number of equal groups that the items are worth
-- .design_effect: what the variance is multiplied by
with sums as (
    select * from grouped_rate_sums
    union all
    select * from grouped_score_sums
    union all
    select * from grouped_agreement_sums
),

sized as (
    select
        *,
        ratio(n_items, n_items + n_pairs) * n_items as n_groups,
        cast(greatest(round(ratio(n_items, n_items + n_pairs) * n_items) - 1, 1) as bigint) as df
    from sums
    where n_pairs > 0
)

select
    t.task, s.dimension, s.slice, z.quantity, z.subject, z.n_groups,
    if(
        z.squares > 1e-12 and z.df > 1,
        greatest((1 + ratio(z.products, z.squares)) * ratio(z.df + 1, z.df), 1),
        z.n_items / z.n_groups
    ) * power(t95(z.df) / t95(cast(z.n_items - 1 as bigint)), 2) as design_effect
from sized as z
inner join tasks as t using (task_no)
inner join slices as s using (slice_no)
