-- How does each known score stand against the best constant answer?
-- Row: one of f1, macro_f1 and accuracy for one system in one slice. A system that answered only
-- some items is held to the floor of those items.
-- .origin: printed, rebuilt or scored
-- .value: the score
-- .floor: the best score of a constant answer
-- .margin: value less floor
-- .best_margin: the largest margin that the printed rounding allows
-- .is_complete: whether the score is on the whole slice
with partial as (
    select
        s.task, s.dimension, s.slice, s.system,
        unnest(['f1', 'macro_f1', 'accuracy']) as metric,
        unnest([s.f1, s.macro_f1, s.accuracy]) as value,
        unnest([s.floor_f1, s.floor_macro_f1, s.floor_accuracy]) as floor,
        unnest([t.positive, c.commonest, c.commonest]) as answer
    from system_scores as s
    inner join tasks as t using (task)
    inner join (
        select
            task, dimension, slice, system,
            first(label order by n_label desc, label asc) as commonest
        from system_class_scores
        group by all
    ) as c
        on
            s.task = c.task and s.dimension = c.dimension and s.slice = c.slice
            and s.system = c.system
    where not s.is_complete
),

paired as (
    select
        k.task, k.dimension, k.slice, k.system, k.source, k.origin, k.metric, k.value, k.half_unit,
        f.predictor, f.floor, true as is_complete
    from known_scores as k
    inner join floors as f using (task, dimension, slice, metric)
    union all
    select
        task, dimension, slice, system, 'predictions' as source, 'scored' as origin, metric, value,
        0 as half_unit, concat('always:', answer) as predictor, floor, false as is_complete
    from partial
    where value is not null
)

select
    * exclude (half_unit),
    value - floor as margin,
    value - floor + half_unit + 1e-12 as best_margin
from paired
