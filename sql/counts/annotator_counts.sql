-- How do each annotator's labels compare with gold, and with their peers on the same items?
-- Row: one annotator, label and reference in one slice. On an item, the peers' answer is the
-- share of the other ratings that gave the label. Reference 'none' counts all ratings.
-- .n_said: items on which the annotator gave the label
-- .reference_sum: the sum of the reference's answers
-- .both_sum: that sum over the items on which the annotator gave the label
-- .reference_squares: the sum of the squares of the reference's answers
with peer_answers as (
    select
        r.task_no, r.slice_no, r.rater_no, v.label_no,
        r.n_ratings as n_items,
        case when r.label_no = v.label_no then 1 else 0 end as said,
        ratio(v.n_votes - case when r.label_no = v.label_no then 1 else 0 end, v.n_ratings - 1)
            as answer
    from rater_patterns as r
    inner join pattern_votes as v using (task_no, pattern_no)
    where v.n_ratings > 1
),

compared as (
    select
        task_no, slice_no, rater_no, 'peers' as reference, label_no,
        sum(n_items * said) as n_said,
        sum(n_items * answer) as reference_sum,
        sum(n_items * said * answer) as both_sum,
        sum(n_items * answer * answer) as reference_squares
    from peer_answers
    group by task_no, slice_no, rater_no, label_no
    union all
    select
        task_no, slice_no, rater_no, 'gold' as reference, label_no, n_items as n_said,
        0 as reference_sum, case when label_no = gold_no then n_items else 0 end as both_sum,
        0 as reference_squares
    from rater_confusion
    where gold_no is not null
    union all
    select
        task_no, slice_no, rater_no, 'gold' as reference, gold_no as label_no, 0 as n_said,
        n_items as reference_sum, 0 as both_sum, n_items as reference_squares
    from rater_confusion
    where gold_no is not null
    union all
    select
        task_no, slice_no, rater_no, 'none' as reference, label_no, n_items as n_said,
        0 as reference_sum, 0 as both_sum, 0 as reference_squares
    from rater_confusion
),

summed as (
    select
        task_no, slice_no, rater_no, reference, label_no,
        cast(sum(n_said) as bigint) as n_said,
        sum(reference_sum) as reference_sum,
        sum(both_sum) as both_sum,
        sum(reference_squares) as reference_squares
    from compared
    group by task_no, slice_no, rater_no, reference, label_no
)

select
    l.task, s.dimension, s.slice,
    r.rater as annotator,
    c.reference, l.label, c.n_said, c.reference_sum, c.both_sum, c.reference_squares
from summed as c
inner join slices as s using (slice_no)
inner join raters as r using (rater_no)
inner join task_labels as l using (task_no, label_no)
