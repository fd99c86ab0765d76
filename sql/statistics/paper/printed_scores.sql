-- How does each printed score stand against the floor?
-- Row: one cell of a printed table. A row that may have been scored on several splits, or on the
-- whole release, is held to the lowest of their floors.
-- Null: the floor, for other metrics, or if the row's n is over 5% from the size of its slice and
-- of every split.
-- .value: the printed number, with a percentage as a fraction
-- .half_unit: half a unit of its last printed digit
-- .is_whole_slice: whether the row was scored on the slice, give or take 5% of it
-- .floor: the best score of a constant answer or of guessing
-- .margin: value less floor
-- .is_under_floor: whether it is under the floor however it was rounded
-- .scored_on: the split whose floor it is, as split=test, if the row names none
with splits as materialized (select * from printed_splits),

placed as (
    select
        *,
        coalesce(abs(coalesce(n, n_items) - n_items) <= 0.05 * n_items, false)
        and (n is not null or result_no not in (
            select s.result_no from splits as s
            where s.is_settled
        )) as is_whole_slice
    from printed_rows
),

scopes as (
    select result_no, dimension, slice, null as scored_on from placed
    where is_whole_slice
    union all
    select result_no, dimension, slice, concat(dimension, '=', slice) as scored_on from splits
),

lowest as (
    select s.result_no, f.metric, f.predictor, f.floor, s.scored_on
    from scopes as s
    inner join placed as r using (result_no)
    inner join floors as f on r.task = f.task and s.dimension = f.dimension and s.slice = f.slice
    qualify
        row_number() over (
            partition by s.result_no, f.metric order by f.floor asc, s.scored_on asc nulls first
        ) = 1
)

select
    r.task, r.dimension, r.slice, r.system, r.source, p.metric, p.printed, p.value, p.half_unit,
    r.is_whole_slice, f.predictor, f.floor,
    p.value - f.floor as margin,
    margin + p.half_unit < -1e-12 as is_under_floor,
    r.aggregation, r.result_no, f.scored_on
from placed as r
inner join printed_results as p using (result_no)
left join lowest as f on r.result_no = f.result_no and p.metric = f.metric
