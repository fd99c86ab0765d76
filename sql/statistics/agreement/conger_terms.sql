-- What does each annotator's use of each label add to Conger's chance term?
-- Row: one annotator and label under one metric in one slice.
-- Formula: Conger (1980): the mean, over ordered pairs of annotators, of the distance between
-- draws from their own rates. For Gwet's (2008) variance, an item's expected disagreement differs
-- from that mean by the sum of its ratings' `influence`.
-- Build: scratch
with usage as (
    select
        r.task_no, r.slice_no, p.metric, r.rater_no, r.label_no,
        sum(r.n_ratings) as n_items,
        coalesce(sum(r.n_ratings) filter (where p.n_ratings > 1), 0) as n_paired,
        coalesce(sum(r.n_ratings * p.disagreement), 0) as disagreement
    from rater_patterns as r
    inner join pattern_distances as p using (task_no, slice_no, pattern_no)
    where p.metric in ('nominal', 'linear', 'quadratic')
    group by r.task_no, r.slice_no, p.metric, r.rater_no, r.label_no
),

panels as (
    select
        task_no, slice_no,
        count(distinct rater_no) as n_raters
    from rater_confusion
    group by task_no, slice_no
),

against_others as (
    select
        u.*, own.share,
        ratio(n.n_raters * everyone.distance - own.distance, n.n_raters * (n.n_raters - 1))
            as distance
    from usage as u
    inner join panels as n using (task_no, slice_no)
    inner join label_distances as own
        on
            u.task_no = own.task_no and u.slice_no = own.slice_no and u.metric = own.metric
            and u.rater_no = own.rater_no and u.label_no = own.label_no
    inner join label_distances as everyone
        on
            u.task_no = everyone.task_no and u.slice_no = everyone.slice_no
            and u.metric = everyone.metric and u.label_no = everyone.label_no
    where own.pool = 'rater' and everyone.pool = 'raters'
)

select
    task_no, slice_no, metric, rater_no, label_no, n_items, n_paired, disagreement,
    share * distance as expected,
    (distance - sum(share * distance) over rater) / sum(n_items) over rater as influence
from against_others
window rater as (partition by task_no, slice_no, metric, rater_no)
