-- What is the best that a constant answer or guessing scores?
-- Row: one of f1, macro_f1 and accuracy in one slice.
-- Formula: a constant is best for F1 and accuracy. For macro F1 the best guesser follows the
-- labels' own rates, and scores 1 over the number of labels that occur.
-- .floor: that best score
with scored as (
    select
        task, dimension, slice, predictor, n_items,
        unnest(['f1', 'macro_f1', 'accuracy']) as metric,
        unnest([f1, macro_f1, accuracy]) as score
    from baselines
    where starts_with(predictor, 'always:') or predictor = 'random:prior'
)

select
    task, dimension, slice, metric,
    first(predictor order by score desc, predictor asc) as predictor,
    max(score) as floor,
    max(n_items) as n_items
from scored
where score is not null and (metric = 'macro_f1' or predictor != 'random:prior')
group by task, dimension, slice, metric
