-- How does each known score stand against the better of a constant answer and guessing?
-- Row: one of f1, macro_f1 and accuracy for one system in one slice. A system that answered only
-- some items is held to the floor of those items, and a row printed for a split to that split's.
-- .origin: printed, rebuilt or scored
-- .value: the score
-- .floor: the best score of a constant answer or of guessing
-- .margin: value less floor
-- .best_margin: the largest margin that the printed rounding allows
-- .is_complete: whether the score is on the whole slice
-- .scored_on: the split whose floor it is, as split=test, if that is not the slice
with commonest as (
    select
        task, dimension, slice, system,
        first(gold order by n_label desc, gold asc) as label,
        count(*) as n_present
    from (
        select task, dimension, slice, system, gold, sum(n_items) as n_label
        from system_confusion
        group by all
    ) as classes
    group by all
),

scored as (
    select
        s.task, s.dimension, s.slice, s.system, s.is_complete,
        case when s.dimension = 'all' and v.coverage = 1 then v.scored_on end as scored_on,
        unnest(['f1', 'macro_f1', 'accuracy']) as metric,
        unnest([s.f1, s.macro_f1, s.accuracy]) as value,
        unnest([s.floor_f1, s.floor_macro_f1, s.floor_accuracy]) as floor,
        unnest([
            'always:' || t.positive, if(c.n_present > 1, 'random:prior', 'always:' || c.label),
            'always:' || c.label
        ]) as predictor
    from system_scores as s
    inner join tasks as t using (task)
    inner join system_coverage as v using (task, system)
    inner join commonest as c using (task, dimension, slice, system)
),

printed as materialized (select * from printed_scores),

rebuilt as (
    select
        task, dimension, slice, system, source, result_no,
        unnest(['f1', 'macro_f1', 'accuracy']) as metric,
        unnest([f1, macro_f1, accuracy]) as value
    from rebuilt_results
    where result_no in (
        select p.result_no from printed as p
        where p.is_whole_slice
    )
),

paired as (
    select
        task, dimension, slice, system, source, 'printed' as origin, metric, value, half_unit,
        predictor, floor, true as is_complete, scored_on
    from printed
    union all
    select
        r.task, r.dimension, r.slice, r.system, r.source, 'rebuilt' as origin, r.metric, r.value,
        0 as half_unit, f.predictor, f.floor, true as is_complete, null as scored_on
    from rebuilt as r
    inner join floors as f using (task, dimension, slice, metric)
    anti join printed_results as p on r.result_no = p.result_no and r.metric = p.metric
    union all
    select
        task, dimension, slice, system, 'predictions' as source, 'scored' as origin, metric, value,
        0 as half_unit, predictor, floor, is_complete, scored_on
    from scored
)

select
    * exclude (half_unit, scored_on),
    value - floor as margin,
    value - floor + half_unit + 1e-12 as best_margin,
    scored_on
from paired
where value is not null and floor is not null
