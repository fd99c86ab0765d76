-- How sure is each score?
-- Row: one metric of one system in one slice.
-- Formula: Wilson's interval for a proportion; for F1, Wilson's on tp / (tp + fp + fn), mapped to
-- F1; for the rest, the delta method on the confusion matrix as a multinomial sample.
-- Null: an undefined metric has no row; a delta-method interval that would have no width is NULL.
-- .value: the score
with scores as materialized (select * from system_scores),

classes as materialized (select * from system_class_scores),

matrix as (
    select
        s.*,
        c.n_items as n_alike,
        cast(c.gold = t.positive as integer) as is_gold,
        cast(coalesce(c.predicted = t.positive, false) as integer) as is_said,
        g.n_label = max(g.n_label) over whole
        and g.label = arg_max(g.label, g.n_label) over whole as is_commonest,
        count(distinct g.label) over whole as n_present,
        s.n_items * (
            ratio(if(c.gold = c.predicted, 2, 0) - g.f1, g.n_label + g.tp + g.fp)
            - coalesce(ratio(p.f1, p.n_label + p.tp + p.fp), 0)
        ) / k.n_classes as macro_slope
    from system_confusion as c
    inner join tasks as t using (task)
    inner join scores as s
        on
            c.task = s.task and c.dimension = s.dimension and c.slice = s.slice
            and c.system = s.system
    inner join (
        select task, dimension, slice, system, count(*) as n_classes from classes
        group by all
    ) as k
        on
            c.task = k.task and c.dimension = k.dimension and c.slice = k.slice
            and c.system = k.system
    inner join classes as g
        on
            c.task = g.task and c.dimension = g.dimension and c.slice = g.slice
            and c.system = g.system and c.gold = g.label
    left join classes as p
        on
            c.task = p.task and c.dimension = p.dimension and c.slice = p.slice
            and c.system = p.system and c.predicted = p.label
    window whole as (partition by c.task, c.dimension, c.slice, c.system)
),

-- A slope is the metric's derivative by the share of items in one entry of the matrix.
slopes as (
    select
        task, dimension, slice, system, n_alike,
        ratio(2 * is_gold * is_said - f1 * (is_gold + is_said), base_rate + predicted_rate)
            as f1_slope,
        unnest(['macro_f1', 'bias', 'lift', 'floor_margin', 'rate_matched_margin']) as metric,
        unnest([macro_f1, bias, lift, floor_margin, rate_matched_margin]) as value,
        unnest([
            macro_slope,
            is_said - is_gold,
            ratio(is_gold * is_said, base_rate * predicted_rate)
            - lift * (ratio(is_gold, base_rate) + ratio(is_said, predicted_rate)),
            case
                when tp is not null then f1_slope - 2 * is_gold / power(1 + base_rate, 2)
                else macro_slope - if(is_commonest, 2, 0) / power(1 + floor_accuracy, 2) / n_present
            end,
            f1_slope - ratio(
                2 * (power(predicted_rate, 2) * is_gold + power(base_rate, 2) * is_said),
                power(base_rate + predicted_rate, 2)
            )
        ]) as slope
    from matrix
),

smooth as (
    select
        task, dimension, slice, system, metric,
        max(value) as value,
        sum(n_alike * slope * slope) / sum(n_alike)
        - power(sum(n_alike * slope) / sum(n_alike), 2) as variance,
        case when variance > 1e-14 then z95() * sqrt(variance / sum(n_alike)) end as half_width
    from slopes
    where value is not null
    group by task, dimension, slice, system, metric
),

proportions as (
    select
        task, dimension, slice, system,
        unnest(['accuracy', 'precision', 'recall', 'false_positive_rate', 'f1']) as metric,
        unnest([accuracy, precision, recall, false_positive_rate, f1]) as value,
        unnest([round(accuracy * n_items), tp, tp, fp, tp]) as k,
        unnest([n_items, tp + fp, tp + fn, n_items - tp - fn, tp + fp + fn]) as n
    from scores
),

bounded as (
    select *, greatest(wilson(k, n, -1), 0) as low, least(wilson(k, n, 1), 1) as high
    from proportions
    where value is not null
)

select
    task, dimension, slice, system, metric, value,
    if(metric = 'f1', f1_score(low, 1 - low, 0), low) as ci_low,
    if(metric = 'f1', f1_score(high, 1 - high, 0), high) as ci_high
from bounded
union all
select
    task, dimension, slice, system, metric, value,
    value - half_width as ci_low, value + half_width as ci_high
from smooth
