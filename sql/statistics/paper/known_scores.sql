-- Which scores are known for each system, from any origin?
-- Row: one of f1, macro_f1 and accuracy, for one system on all the items of one slice.
-- .origin: printed, rebuilt (implied by the one matrix that fits) or scored (from predictions)
-- .value: the score
-- .half_unit: half a unit of the last printed digit; 0 unless printed
with whole_slice as (
    select * from printed_scores
    where is_whole_slice
),

derived as (
    select
        task, dimension, slice, system, source,
        'rebuilt' as origin,
        result_no, f1, macro_f1, accuracy
    from rebuilt_results
    where result_no in (select w.result_no from whole_slice as w)
    union all
    select
        task, dimension, slice, system,
        'predictions' as source,
        'scored' as origin,
        null as result_no,
        f1, macro_f1, accuracy
    from system_scores
    where is_complete
),

listed as (
    select
        * exclude (f1, macro_f1, accuracy),
        unnest(['f1', 'macro_f1', 'accuracy']) as metric,
        unnest([f1, macro_f1, accuracy]) as value
    from derived
)

select task, dimension, slice, system, source, 'printed' as origin, metric, value, half_unit
from whole_slice
where metric in ('f1', 'macro_f1', 'accuracy')
union all
select l.task, l.dimension, l.slice, l.system, l.source, l.origin, l.metric, l.value, 0 as half_unit
from listed as l
where
    l.value is not null
    and not exists (
        select 1 from printed_results as p
        where p.result_no = l.result_no and p.metric = l.metric
    )
