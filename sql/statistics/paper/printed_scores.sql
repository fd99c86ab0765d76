-- How does each printed score stand against the floor?
-- Row: one cell of a printed table.
-- Null: the floor, for other metrics, or if the row's n is over 5% from the slice's size.
-- .value: the printed number, with a percentage as a fraction
-- .half_unit: half a unit of its last printed digit
-- .is_whole_slice: whether the row was scored on the slice, give or take 5% of it
-- .floor: the best score of a constant answer
-- .margin: value less floor
-- .is_under_floor: whether it is under the floor however it was rounded
select
    r.task, r.dimension, r.slice, r.system, r.source, p.metric, p.printed, p.value, p.half_unit,
    coalesce(abs(coalesce(r.n, r.n_items) - r.n_items) <= 0.05 * r.n_items, false)
        as is_whole_slice,
    case when is_whole_slice then f.predictor end as predictor,
    case when is_whole_slice then f.floor end as floor,
    case when is_whole_slice then p.value - f.floor end as margin,
    margin + p.half_unit < -1e-12 as is_under_floor,
    r.aggregation, r.result_no
from printed_rows as r
inner join printed_results as p using (result_no)
left join floors as f
    on r.task = f.task and r.dimension = f.dimension and r.slice = f.slice and p.metric = f.metric
