-- Are annotators right more often when they say that they are sure?
-- Row: one stated confidence in one slice, for each annotator and for '(all)'.
-- Formula: the interval is Wilson's.
-- .accuracy: agreement with gold, or with peers without a gold file
with summed as (
    select
        task, dimension, slice, annotator, confidence,
        cast(sum(n_ratings) as bigint) as n_ratings,
        sum(agreement_sum) as agreement_sum
    from confidence_counts
    group by grouping sets (
        (task, dimension, slice, confidence), (task, dimension, slice, annotator, confidence)
    )
)

select
    task, dimension, slice,
    coalesce(annotator, '(all)') as annotator,
    confidence, n_ratings,
    ratio(agreement_sum, n_ratings) as accuracy,
    greatest(wilson(agreement_sum, n_ratings, -1), 0) as ci_low,
    least(wilson(agreement_sum, n_ratings, 1), 1) as ci_high
from summed
