-- How sure is each macro F1?
-- Row: one system in one slice.
-- Formula: the delta method on the confusion matrix as a multinomial sample. A class with under
-- five hits or five errors gets the variance that it would have with one more of each, and the
-- interval is then Wilson's, for a proportion with that variance.
-- Null: the interval, if classes are so thin that macro F1 is biased by a good part of its error.
-- .value: the score
-- .n_present: labels that occur in gold
with classes as materialized (
    select
        task, dimension, slice, system, label, n_label, tp, fp, f1,
        tp + fp + fn as n_involved,
        least(tp, fp + fn) < 5 as is_sparse,
        tp / n_involved as overlap,
        (tp + 1) / (n_involved + 2) as smoothed
    from system_class_scores
),

spreads as (
    select
        c.task, c.dimension, c.slice, c.system,
        sum(c.n_items) as n_items,
        -- The slopes have a mean of 0, as F1 does not change with the size of the matrix.
        sum(c.n_items * power(
            (if(c.gold = c.predicted, 2, 0) - g.f1) / (g.n_label + g.tp + g.fp)
            - coalesce(p.f1 / (p.n_label + p.tp + p.fp), 0), 2
        )) as squares
    from system_confusion as c
    inner join classes as g
        on
            c.task = g.task and c.dimension = g.dimension and c.slice = g.slice
            and c.system = g.system and c.gold = g.label
    left join classes as p
        on
            c.task = p.task and c.dimension = p.dimension and c.slice = p.slice
            and c.system = p.system and c.predicted = p.label
    group by all
),

averaged as (
    select
        task, dimension, slice, system,
        count(*) as n_classes,
        count(*) filter (where n_label > 0) as n_present,
        avg(f1) as value,
        avg(f1_score(smoothed, 1 - smoothed, 0)) as smoothed_value,
        bool_or(is_sparse) as has_sparse,
        min(n_involved) < 5 or sum(1 / n_involved) > 3 as is_thin,
        sum(if(
            is_sparse,
            4 * (smoothed * (1 - smoothed) - overlap * (1 - overlap))
            / power(1 + smoothed, 4) / n_involved,
            0
        )) as added_squares
    from classes
    group by all
),

sized as (
    select
        a.task, a.dimension, a.slice, a.system, a.value, a.n_present, a.has_sparse,
        coalesce(d.design_effect, 1) as effect,
        (s.squares + a.added_squares) / power(a.n_classes, 2) as variance,
        least(ratio(a.smoothed_value * (1 - a.smoothed_value), variance), 2 * s.n_items) / effect
            as n,
        case
            when d.n_groups < 5 then 'no interval from under five groups of items'
            when a.is_thin or a.n_classes * a.n_classes * (effect - 1) > s.n_items * 4
                then 'no interval: some classes have too few items'
        end as note
    from averaged as a
    inner join spreads as s using (task, dimension, slice, system)
    left join design_effects as d
        on
            a.task = d.task and a.dimension = d.dimension and a.slice = d.slice
            and a.system = d.subject and d.quantity = 'macro_f1'
)

select
    task, dimension, slice, system, value,
    case
        when note is null then greatest(
            if(has_sparse, wilson(value * n, n, -1), value - z95() * sqrt(variance * effect)), 0
        )
    end as ci_low,
    case
        when note is null then least(
            if(has_sparse, wilson(value * n, n, 1), value + z95() * sqrt(variance * effect)), 1
        )
    end as ci_high,
    note, n_present
from sized
