-- How far are an item's ratings from each other, and from chance?
-- Row: one profile under one metric in one slice. Closed forms keep the work linear in the ratings.
-- Build: table
with label_terms as (
    select
        p.task_no,
        p.slice_no,
        p.metric,
        p.label_no,
        max(p.x) as x,
        max(d.distance) filter (where d.pool = 'items') as item_distance,
        max(d.share) filter (where d.pool = 'items') as item_share,
        max(d.distance) filter (where d.pool = 'pairable') as pairable_distance
    from metric_points as p
    inner join label_distances as d
        on
            p.task_no = d.task_no and p.slice_no = d.slice_no and p.metric = d.metric
            and p.label_no = d.label_no
    where d.pool in ('items', 'pairable')
    group by p.task_no, p.slice_no, p.metric, p.label_no
),

-- These two metrics are the same in every slice, so the whole release's points serve.
tabulated_votes as (
    select v.task_no, v.profile_no, p.metric, v.n_votes, p.x
    from profile_votes as v
    inner join metric_points as p on v.task_no = p.task_no and v.label_no = p.label_no
    where p.slice_no = 1 and p.metric in ('linear', 'ratio')
),

tabulated as (
    select
        a.task_no,
        a.profile_no,
        a.metric,
        sum(a.n_votes * b.n_votes * label_distance(a.metric, a.x, b.x)) as pair_distance
    from tabulated_votes as a
    inner join tabulated_votes as b
        on a.task_no = b.task_no and a.profile_no = b.profile_no and a.metric = b.metric
    group by a.task_no, a.profile_no, a.metric
),

summed as (
    select
        p.task_no,
        p.slice_no,
        t.metric,
        p.profile_no,
        p.n_items,
        p.n_ratings,
        case
            when count(*) = 1 then 0
            when t.metric = 'nominal' then p.n_ratings * p.n_ratings - sum(v.n_votes * v.n_votes)
            else 2 * (p.n_ratings * sum(v.n_votes * t.x * t.x) - power(sum(v.n_votes * t.x), 2))
        end as pair_distance,
        sum(v.n_votes * t.item_distance) / p.n_ratings as item_distance,
        sum(v.n_votes * t.item_share) / p.n_ratings as item_share,
        sum(v.n_votes * t.pairable_distance) / p.n_ratings as pairable_distance
    from slice_profiles as p
    inner join profile_votes as v on p.task_no = v.task_no and p.profile_no = v.profile_no
    inner join label_terms as t
        on p.task_no = t.task_no and p.slice_no = t.slice_no and v.label_no = t.label_no
    group by p.task_no, p.slice_no, t.metric, p.profile_no, p.n_items, p.n_ratings
)

select
    s.task_no,
    s.slice_no,
    s.metric,
    s.profile_no,
    s.n_items,
    s.n_ratings,
    ratio(coalesce(t.pair_distance, s.pair_distance), s.n_ratings * (s.n_ratings - 1))
        as disagreement,
    s.item_distance,
    s.item_share,
    s.pairable_distance
from summed as s
left join tabulated as t
    on s.task_no = t.task_no and s.profile_no = t.profile_no and s.metric = t.metric
