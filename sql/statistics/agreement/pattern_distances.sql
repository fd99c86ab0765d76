-- How far are an item's ratings from each other, and from chance?
-- Row: one vote pattern under one metric in one slice.
-- Formula: an item's disagreement is the mean distance over its ordered pairs of ratings
-- (Krippendorff; Gwet 2008). With r ratings, n of them at x, the sum over pairs is
-- r^2 - sum(n^2) for the nominal metric and 2 (r sum(n x^2) - sum(n x)^2) for a squared one. The
-- linear and ratio metrics have no such short form, so their pairs of labels are listed.
-- Build: scratch
-- .item_distance: the mean of label_distances' distance over the item's ratings, for pool 'items'
-- .item_share: the same mean of its share
-- .pairable_distance: the same mean of its distance for pool 'pairable'
with label_terms as (
    select
        p.task_no, p.slice_no, p.metric, p.label_no,
        max(p.x) as x,
        max(d.distance) filter (where d.pool = 'items') as item_distance,
        max(d.share) filter (where d.pool = 'items') as item_share,
        max(d.distance) filter (where d.pool = 'pairable') as pairable_distance
    from metric_points as p
    inner join label_distances as d using (task_no, slice_no, metric, label_no)
    where d.pool in ('items', 'pairable')
    group by p.task_no, p.slice_no, p.metric, p.label_no
),

-- These two metrics are the same in every slice, so the whole release's points serve.
tabulated_votes as (
    select v.task_no, v.pattern_no, p.metric, v.n_votes, p.x
    from pattern_votes as v
    inner join metric_points as p using (task_no, label_no)
    inner join slices as s using (slice_no)
    where s.dimension = 'all' and p.metric in ('linear', 'ratio')
),

tabulated as (
    select
        a.task_no, a.pattern_no, a.metric,
        sum(a.n_votes * b.n_votes * label_distance(a.metric, a.x, b.x)) as pair_distance
    from tabulated_votes as a
    inner join tabulated_votes as b using (task_no, pattern_no, metric)
    group by a.task_no, a.pattern_no, a.metric
),

summed as (
    select
        p.task_no, p.slice_no, t.metric, p.pattern_no, p.n_items, p.n_ratings,
        case
            when count(*) = 1 then 0
            when t.metric = 'nominal' then p.n_ratings * p.n_ratings - sum(v.n_votes * v.n_votes)
            else 2 * (p.n_ratings * sum(v.n_votes * t.x * t.x) - power(sum(v.n_votes * t.x), 2))
        end as pair_distance,
        sum(v.n_votes * t.item_distance) / p.n_ratings as item_distance,
        sum(v.n_votes * t.item_share) / p.n_ratings as item_share,
        sum(v.n_votes * t.pairable_distance) / p.n_ratings as pairable_distance
    from pattern_counts as p
    inner join pattern_votes as v using (task_no, pattern_no)
    inner join label_terms as t
        on p.task_no = t.task_no and p.slice_no = t.slice_no and v.label_no = t.label_no
    group by p.task_no, p.slice_no, t.metric, p.pattern_no, p.n_items, p.n_ratings
)

select
    s.task_no, s.slice_no, s.metric, s.pattern_no, s.n_items, s.n_ratings,
    ratio(coalesce(t.pair_distance, s.pair_distance), s.n_ratings * (s.n_ratings - 1))
        as disagreement,
    s.item_distance, s.item_share, s.pairable_distance
from summed as s
left join tabulated as t using (task_no, pattern_no, metric)
