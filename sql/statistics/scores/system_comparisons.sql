-- Is one system right more often than another on the same items?
-- Row: one pair of systems in one slice.
-- Formula: McNemar's exact two-sided test on the items that only one of them got right.
-- .accuracy_gap: system_a's accuracy less system_b's
select
    c.*,
    ratio(c.n_only_a - c.n_only_b, c.n_items) as accuracy_gap,
    p.p_value
from system_pair_counts as c
left join p_values as p
    on
        p.test = 'mcnemar' and c.task = p.task and c.dimension = p.dimension and c.slice = p.slice
        and c.system_a = p.subject and c.system_b = p.other
