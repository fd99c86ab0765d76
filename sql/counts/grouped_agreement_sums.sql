-- How alike is the annotators' disagreement on items of one group?
-- Row: observed agreement or kappa in one slice that has groups. See design_effects for the
-- columns.
-- Formula: an item's influence on Fleiss's kappa, with quadratic weights on an ordered scale.
-- Build: scratch
with by_group as (
    select v.task_no, s.slice_no, i.text_group, v.pattern_no, count(*) as n_items
    from item_votes as v
    inner join grouped_items as i using (item_no)
    inner join combination_slices as s using (combination_no)
    where v.n_ratings > 1
    group by all
),

votes as (
    select
        p.task_no, p.slice_no, p.pattern_no, p.n_items, p.n_ratings, v.label_no,
        t.scale = 'nominal' as is_nominal,
        l.scale_value as x,
        ratio(v.n_votes, p.n_ratings) as share
    from pattern_counts as p
    inner join pattern_votes as v using (task_no, pattern_no)
    inner join task_labels as l using (task_no, label_no)
    inner join tasks as t using (task_no)
    semi join by_group as g on p.task_no = g.task_no and p.slice_no = g.slice_no
    where p.n_ratings > 1
),

pooled as (
    select
        *,
        sum(n_items * share) over (partition by task_no, slice_no, label_no)
        / sum(n_items * share) over whole as pooled_share,
        x - sum(n_items * share * x) over whole / sum(n_items * share) over whole as gap
    from votes
    window whole as (partition by task_no, slice_no)
),

terms as (
    select
        task_no, slice_no, pattern_no, n_items, is_nominal,
        ratio(n_ratings, n_ratings - 1) * if(
            is_nominal, 1 - sum(share * share),
            2 * (sum(share * gap * gap) - power(sum(share * gap), 2))
        ) as observed,
        sum(share * if(is_nominal, 1 - pooled_share, gap * gap)) as expected
    from pooled
    group by task_no, slice_no, pattern_no, n_items, n_ratings, is_nominal
),

means as (
    select
        *,
        sum(n_items * observed) over whole / sum(n_items) over whole as mean_observed,
        sum(n_items * expected) over whole / sum(n_items) over whole as mean_expected
    from terms
    window whole as (partition by task_no, slice_no)
),

gaps as (
    select
        m.task_no, m.slice_no, m.pattern_no, m.n_items, k.quantity,
        m.observed - m.mean_observed - coalesce(
            k.is_corrected * if(m.is_nominal, 2, 1) * m.mean_observed
            * (ratio(m.expected, m.mean_expected) - 1),
            0
        ) as gap
    from means as m
    cross join (values ('observed', 0), ('kappa', 1)) as k (quantity, is_corrected)
),

each_group as (
    select
        b.task_no, b.slice_no, g.quantity, b.text_group,
        sum(b.n_items) * (sum(b.n_items) - 1) as n_pairs,
        power(sum(b.n_items * g.gap), 2) - sum(b.n_items * g.gap * g.gap) as products
    from by_group as b
    inner join gaps as g using (task_no, slice_no, pattern_no)
    group by b.task_no, b.slice_no, g.quantity, b.text_group
),

within_groups as (
    select task_no, slice_no, quantity, sum(n_pairs) as n_pairs, sum(products) as products
    from each_group
    group by all
)

select
    g.task_no, g.slice_no, g.quantity,
    '' as subject,
    sum(g.n_items) as n_items,
    max(w.n_pairs) as n_pairs,
    sum(g.n_items * g.gap * g.gap) as squares,
    max(w.products) as products
from gaps as g
inner join within_groups as w using (task_no, slice_no, quantity)
group by g.task_no, g.slice_no, g.quantity
