-- Which sums give each multi-rater coefficient and its standard error?
-- Row: one family of coefficients under one metric in one slice. A gap is an item's term less
-- the mean of those terms.
-- Formula: item_moments, and Conger's family from conger_terms. The square of an item's summed
-- influences has a product for each pair of its ratings, and pair_counts gives those.
-- Build: stored
-- .family: observed, brennan_prediger, fleiss, gwet, conger or alpha
-- .metric: how two labels' distance is measured
-- .n_items: items that enter the variance
-- .n_paired: items with at least two ratings
-- .n_pairable: the ratings on those items
-- .observed: mean disagreement within an item
-- .expected: disagreement expected by chance
-- .observed_squares: the sum of squared gaps in observed disagreement
-- .expected_squares: the sum of squared gaps in expected disagreement
-- .cross_products: the sum of the products of the two gaps
-- .paired_expected_gap: the sum of expected gaps over items with at least two ratings
with joint_influence as (
    select
        p.task_no, p.slice_no, a.metric,
        sum(p.n_items * a.influence * b.influence) as products
    from pair_counts as p
    -- Left joins fix the order. With inner joins, DuckDB may join the terms to each other first.
    left join conger_terms as a
        on
            p.task_no = a.task_no and p.slice_no = a.slice_no and p.rater_a = a.rater_no
            and p.label_a = a.label_no
    left join conger_terms as b
        on
            p.task_no = b.task_no and p.slice_no = b.slice_no and p.rater_b = b.rater_no
            and p.label_b = b.label_no and a.metric = b.metric
    group by p.task_no, p.slice_no, a.metric
)

select * from item_moments
union all
select
    m.task_no, m.slice_no, m.metric,
    'conger' as family,
    m.n_items, m.n_paired, m.n_pairable, m.observed,
    sum(c.expected) as expected,
    m.observed_squares,
    power(m.n_items, 2) * (sum(c.n_items * c.influence * c.influence) + 2 * max(j.products))
        as expected_squares,
    m.n_items * sum(c.influence * (c.disagreement - c.n_paired * m.observed)) as cross_products,
    m.n_items * sum(c.influence * c.n_paired) as paired_expected_gap
from item_moments as m
inner join conger_terms as c using (task_no, slice_no, metric)
left join joint_influence as j
    on m.task_no = j.task_no and m.slice_no = j.slice_no and m.metric = j.metric
where m.family = 'observed'
group by
    m.task_no, m.slice_no, m.metric, m.n_items, m.n_paired, m.n_pairable, m.observed,
    m.observed_squares
