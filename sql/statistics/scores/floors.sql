-- What is the best that a constant answer scores?
-- Row: one of f1, macro_f1 and accuracy in one slice.
-- .floor: that best score
with scored as (
    select
        task, dimension, slice, predictor, n_items,
        unnest(['f1', 'macro_f1', 'accuracy']) as metric,
        unnest([f1, macro_f1, accuracy]) as score
    from baselines
    where starts_with(predictor, 'always:')
)

select
    task, dimension, slice, metric,
    first(predictor order by score desc, predictor asc) as predictor,
    max(score) as floor,
    max(n_items) as n_items
from scored
where score is not null
group by task, dimension, slice, metric
