-- How sure is each score?
-- Row: one metric of one system in one slice.
-- Formula: Wilson's interval for a proportion; for F1, Wilson's on tp / (tp + fp + fn), mapped to
-- F1; for the rest, the delta method on the confusion matrix as a multinomial sample, cut to the
-- metric's range. Under text_group, each variance is multiplied by its design effect.
-- Null: an undefined metric has no row; where an interval is withheld, the note says why.
-- .value: the score
with listed as (
    select
        task, dimension, slice, system, tp, fp, fn,
        unnest([
            'accuracy', 'precision', 'recall', 'false_positive_rate', 'f1', 'bias', 'lift',
            'floor_margin', 'rate_matched_margin'
        ]) as metric,
        unnest([
            accuracy, precision, recall, false_positive_rate, f1, bias, lift, f1 - floor_f1,
            rate_matched_margin
        ]) as value,
        -- The denominators of the proportions, which come first.
        unnest([n_items, tp + fp, tp + fn, n_items - tp - fn, tp + fp + fn]) as n_trials
    from system_scores
),

variances as (
    select
        task, dimension, slice, system, metric,
        greatest(mean_by(slope * slope, n_smoothed) - power(mean_by(slope, n_smoothed), 2), 0)
        / sum(n_smoothed) as variance
    from outcome_slopes
    group by all
),

sized as (
    select
        l.task, l.dimension, l.slice, l.system, l.metric, l.value,
        l.n_trials / coalesce(d.design_effect, 1) as n,
        n * if(l.metric = 'f1', l.value / (2 - l.value), l.value) as k,
        z95() * sqrt(v.variance * coalesce(d.design_effect, 1)) as half_width,
        case
            when d.n_groups < 5 then 'no interval from under five groups of items'
            when n is null and l.metric != 'bias' and l.tp + least(l.fp, l.fn) < 5
                then 'no interval from under five positive items or answers'
        end as note
    from listed as l
    inner join variances as v using (task, dimension, slice, system, metric)
    left join design_effects as d
        on
            l.task = d.task and l.dimension = d.dimension and l.slice = d.slice
            and l.system = d.subject and l.metric = d.quantity
    where l.value is not null
),

bounded as (
    select
        *,
        case
            when note is not null then null
            when n is not null then greatest(wilson(k, n, -1), 0)
            else greatest(value - half_width, if(metric = 'lift', 0, -1))
        end as low,
        case
            when note is not null then null
            when n is not null then least(wilson(k, n, 1), 1)
            else least(value + half_width, if(metric = 'lift', null, 1))
        end as high
    from sized
)

select
    task, dimension, slice, system, metric, value,
    if(metric = 'f1', f1_score(low, 1 - low, 0), low) as ci_low,
    if(metric = 'f1', f1_score(high, 1 - high, 0), high) as ci_high,
    note
from bounded
union all
-- Without a positive label the margin is macro F1's, whose floor depends only on the labels.
select
    m.task, m.dimension, m.slice, m.system, k.metric,
    m.value - k.n_floors / m.n_present as value,
    m.ci_low - k.n_floors / m.n_present as ci_low,
    m.ci_high - k.n_floors / m.n_present as ci_high,
    m.note
from macro_f1_intervals as m
inner join tasks as t using (task)
cross join (values ('macro_f1', 0), ('floor_margin', 1)) as k (metric, n_floors)
where k.metric = 'macro_f1' or t.positive is null
