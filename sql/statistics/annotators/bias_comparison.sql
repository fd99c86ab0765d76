-- How does the annotators' bias compare with the systems'?
-- Row: one annotator or system on a binary task in one slice.
-- Null: the interval, for a figure taken from a paper.
-- .kind: annotator, scored (from predictions), printed, or rebuilt (from a printed row)
-- .rater: the annotator or system
select
    b.task, b.dimension, b.slice,
    'annotator' as kind,
    b.annotator as rater,
    b.bias, b.ci_low, b.ci_high
from annotator_bias as b
inner join tasks as t on b.task = t.task and b.label = t.positive
union all
select task, dimension, slice, 'scored' as kind, system as rater, value as bias, ci_low, ci_high
from system_intervals
where metric = 'bias'
union all
select
    r.task, r.dimension, r.slice, if(p.value is null, 'rebuilt', 'printed') as kind,
    r.system as rater, coalesce(p.value, r.bias) as bias, null as ci_low, null as ci_high
from rebuilt_results as r
left join printed_results as p on r.result_no = p.result_no and p.metric = 'bias'
where coalesce(p.value, r.bias) is not null
