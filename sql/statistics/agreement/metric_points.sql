-- Where does each label lie, under each way of measuring disagreement that its scale allows?
-- Row: one label under one metric in one slice.
-- Formula: Cohen's (1968) linear and quadratic weights, on a scale stretched from 0 to 1, and
-- Krippendorff's metrics. His ordinal one is the squared distance between mid-ranks, so it
-- depends on the slice.
-- Build: scratch
-- .x: the label's position: its mid-rank, its number, or its place from 0 to 1
with metrics as (
    select task_no, 'nominal' as metric from tasks
    union all
    select task_no, 'linear' as metric from tasks
    where scale != 'nominal' and not is_continuous
    union all
    select task_no, 'quadratic' as metric from tasks
    where scale != 'nominal'
    union all
    select task_no, 'ordinal' as metric from tasks
    where scale != 'nominal'
    union all
    -- The ratio metric has no closed form: its cost is the square of the distinct values.
    select t.task_no, 'ratio' as metric
    from tasks as t
    inner join task_sizes as z using (task_no)
    where t.scale = 'ratio' and z.n_labels <= 20000
),

spans as (
    select
        task_no,
        min(scale_value) as lowest,
        max(scale_value) - min(scale_value) as width
    from task_labels
    group by task_no
),

-- Declared scale points count even where nobody used them.
used as (
    select task_no, slice_no, label_no, n_pairable from label_vote_counts
    union all
    select distinct v.task_no, v.slice_no, l.label_no, 0 as n_pairable
    from (select distinct task_no, slice_no from label_vote_counts) as v
    inner join tasks as t using (task_no)
    inner join task_labels as l on v.task_no = l.task_no
    where not t.is_continuous
),

ranked as (
    select
        task_no, slice_no, label_no,
        ratio(
            sum(sum(n_pairable)) over (partition by task_no, slice_no order by label_no)
            - sum(n_pairable) / 2,
            sum(sum(n_pairable)) over (partition by task_no, slice_no)
        ) as mid_rank
    from used
    group by task_no, slice_no, label_no
)

select
    r.task_no, r.slice_no, m.metric, r.label_no,
    case m.metric
        when 'ordinal' then r.mid_rank
        when 'ratio' then l.scale_value
        else coalesce(ratio(l.scale_value - s.lowest, s.width), 0)
    end as x
from ranked as r
inner join metrics as m using (task_no)
inner join spans as s on r.task_no = s.task_no
inner join task_labels as l on r.task_no = l.task_no and r.label_no = l.label_no
