-- How far is each label from a random draw out of each distribution that a coefficient needs?
-- Row: one label under one metric, against one distribution: of items (Fleiss, Gwet), of
-- pairable ratings (Krippendorff), uniform (Brennan-Prediger), or of annotators (Conger).
-- Formula: the sum over labels of share * distance. That is 1 - share for the nominal metric, and
-- x^2 - 2 x mean(x) + mean(x^2) for a squared one.
-- Build: scratch
-- .pool: the distribution: items, pairable, uniform, rater (one annotator's) or raters (their mean)
-- .share: the label's probability in it
-- .distance: the mean distance from the label to a draw from it
with rater_shares as (
    select
        task_no, slice_no, rater_no, label_no,
        ratio(sum(n_items), sum(sum(n_items)) over (partition by task_no, slice_no, rater_no))
            as share
    from rater_confusion
    group by task_no, slice_no, rater_no, label_no
),

masses as (
    select task_no, slice_no, 'items' as pool, 0 as rater_no, label_no, share_sum as mass
    from label_vote_counts
    union all
    select task_no, slice_no, 'pairable' as pool, 0 as rater_no, label_no, n_pairable as mass
    from label_vote_counts
    union all
    select task_no, slice_no, 'uniform' as pool, 0 as rater_no, label_no, 1 as mass
    from metric_points
    where metric = 'nominal'
    union all
    select task_no, slice_no, 'rater' as pool, rater_no, label_no, share as mass
    from rater_shares
    union all
    select task_no, slice_no, 'raters' as pool, 0 as rater_no, label_no, sum(share) as mass
    from rater_shares
    group by task_no, slice_no, label_no
),

points as (
    select
        m.task_no, m.slice_no, p.metric, m.pool, m.rater_no, m.label_no, p.x,
        ratio(
            m.mass,
            sum(m.mass) over (partition by m.task_no, m.slice_no, p.metric, m.pool, m.rater_no)
        ) as share
    from masses as m
    inner join metric_points as p using (task_no, slice_no, label_no)
    where m.pool = 'pairable' or p.metric in ('nominal', 'linear', 'quadratic')
)

select
    task_no, slice_no, metric, pool, rater_no, label_no, share,
    case
        when metric = 'nominal' then 1 - share
        else x * x - 2 * x * sum(share * x) over whole + sum(share * x * x) over whole
    end as distance
from points
where metric not in ('linear', 'ratio')
window whole as (partition by task_no, slice_no, metric, pool, rater_no)
union all
select
    a.task_no, a.slice_no, a.metric, a.pool, a.rater_no, a.label_no, max(a.share) as share,
    sum(b.share * label_distance(a.metric, a.x, b.x)) as distance
from points as a
inner join points as b using (task_no, slice_no, metric, pool, rater_no)
where a.metric in ('linear', 'ratio')
group by a.task_no, a.slice_no, a.metric, a.pool, a.rater_no, a.label_no
