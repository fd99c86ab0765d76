-- Is one system right more often than another on the same items?
-- Row: one pair of systems in one slice.
-- Formula: McNemar's exact two-sided test on the items that only one of them got right. Under
-- text_group, those counts are first divided by the mean design effect of the two accuracies.
-- .accuracy_gap: system_a's accuracy less system_b's
-- .holm_p_value: the p-value after Holm's (1979) correction for all the pairs in the slice
with tested as (
    select
        c.*,
        ratio(c.n_only_a - c.n_only_b, c.n_items) as accuracy_gap,
        p.p_value,
        count(*) over (
            partition by c.task, c.dimension, c.slice order by p.p_value desc
        ) as n_left
    from system_pair_counts as c
    left join p_values as p
        on
            p.test = 'mcnemar' and c.task = p.task and c.dimension = p.dimension
            and c.slice = p.slice and c.system_a = p.subject and c.system_b = p.other
)

select
    * exclude (n_left),
    least(max(n_left * p_value) over (partition by task, dimension, slice order by p_value), 1)
        as holm_p_value
from tested
