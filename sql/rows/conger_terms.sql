-- What does each annotator's use of each label add to Conger's chance term?
-- Row: one annotator and label under one metric in one slice. An item's expected disagreement
-- differs from the mean by the sum of its ratings' `influence`.
-- Build: table
with usage as (
    select
        r.task_no,
        r.slice_no,
        p.metric,
        r.rater_no,
        r.label_no,
        sum(r.n_ratings) as n_items,
        coalesce(sum(r.n_ratings) filter (where p.n_ratings > 1), 0) as n_paired,
        coalesce(sum(r.n_ratings * p.disagreement), 0) as disagreement
    from rater_profiles as r
    inner join profile_distances as p
        on r.task_no = p.task_no and r.slice_no = p.slice_no and r.profile_no = p.profile_no
    where p.metric in ('nominal', 'linear', 'quadratic')
    group by r.task_no, r.slice_no, p.metric, r.rater_no, r.label_no
),

panels as (
    select
        task_no,
        slice_no,
        count(distinct rater_no) as n_raters
    from rater_confusion
    group by task_no, slice_no
),

against_others as (
    select
        u.*,
        own.share,
        ratio(n.n_raters * everyone.distance - own.distance, n.n_raters * (n.n_raters - 1))
            as distance
    from usage as u
    inner join panels as n on u.task_no = n.task_no and u.slice_no = n.slice_no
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
    task_no,
    slice_no,
    metric,
    rater_no,
    label_no,
    n_items,
    n_paired,
    disagreement,
    share * distance as expected,
    (distance - sum(share * distance) over rater) / sum(n_items) over rater as influence
from against_others
window rater as (partition by task_no, slice_no, metric, rater_no)
