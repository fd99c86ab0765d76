-- What does each system score, and how far above trivial is that?
-- Row: one system in one slice. Every figure, the floors too, is over the items that it answered.
-- Formula: macro scores average over the labels that occur in gold or are predicted, and count an
-- undefined precision or recall as 0. An answer off the scale is wrong, and no label's prediction.
-- Null: the binary columns without a positive label; rank unless the system is complete.
-- .n_items: items with a gold label that the system answered
-- .coverage: their share of the slice's items with a gold label
-- .is_complete: whether it answered all of them
-- .n_off_scale: answers off the scale
-- .macro_precision: mean precision over labels
-- .macro_recall: mean recall over labels
-- .false_positive_rate: fp over the gold negatives
-- .base_rate: the gold positive rate
-- .predicted_rate: the predicted positive rate
-- .floor_f1: the F1 of always answering positive
-- .floor_macro_f1: the macro F1 of guessing at the labels' own rates, which no constant beats
-- .floor_accuracy: the accuracy of always giving the commonest label
-- .floor_margin: f1 less floor_f1; without a positive label, macro_f1 less floor_macro_f1
-- .rate_matched_margin: f1 less rate_matched_f1
-- .error_rate: 1 - accuracy
-- .constant_error_rate: the error of always giving the whole release's commonest label
-- .weighted_f1: mean F1 over labels, weighted by their gold items
-- .specificity: tn over the gold negatives
-- .npv: tn over the items answered with the negative label
-- .false_negative_rate: fn over the gold positives
-- .mcc: Matthews' correlation, in its form for any number of labels
-- .rank: place among complete systems, by f1 or else macro_f1
with summed as (
    select
        c.task, c.dimension, c.slice, c.system,
        cast(sum(c.n_label) as bigint) as n_items,
        cast(sum(c.fn - c.fp) as bigint) as n_off_scale,
        sum(c.tp) as n_right,
        cast(sum(c.tp * cast(c.label = t.positive as integer)) as bigint) as tp,
        cast(sum(c.fp * cast(c.label = t.positive as integer)) as bigint) as fp,
        cast(sum(c.fn * cast(c.label = t.positive as integer)) as bigint) as fn,
        cast(sum(c.tp * cast(c.label != t.positive as integer)) as bigint) as tn,
        avg(coalesce(c.precision, 0)) as macro_precision,
        avg(coalesce(c.recall, 0)) as macro_recall,
        avg(c.f1) as macro_f1,
        mean_by(c.f1, c.n_label) as weighted_f1,
        sum(c.tp + c.fp) filter (where c.label != t.positive) as n_said_negative,
        sum(cast(c.n_label as double) * (c.tp + c.fp)) as margin_products,
        sum(power(c.n_label, 2)) as gold_squares,
        -- Answers off the scale are one more predicted class.
        sum(power(c.tp + c.fp, 2)) + power(n_off_scale, 2) as predicted_squares,
        max(c.n_label) as n_commonest,
        count(*) filter (where c.n_label > 0) as n_present,
        sum(c.n_label * c.constant_error_rate) as n_constant_errors
    from system_class_scores as c
    inner join tasks as t using (task)
    group by c.task, c.dimension, c.slice, c.system
),

sizes as (
    select task, dimension, slice, sum(n_items) as n_gold
    from gold_counts
    group by task, dimension, slice
),

scored as (
    select
        s.task, s.dimension, s.slice, s.system, s.n_items,
        ratio(s.n_items, z.n_gold) as coverage,
        s.n_items = z.n_gold as is_complete,
        s.n_off_scale, s.tp, s.fp, s.fn, s.tn,
        ratio(s.n_right, s.n_items) as accuracy,
        ratio(s.tp, s.tp + s.fp) as precision,
        ratio(s.tp, s.tp + s.fn) as recall,
        f1_score(s.tp, s.fp, s.fn) as f1,
        s.macro_precision, s.macro_recall, s.macro_f1,
        ratio(s.fp, s.n_items - s.tp - s.fn) as false_positive_rate,
        ratio(s.tp + s.fn, s.n_items) as base_rate,
        ratio(s.tp + s.fp, s.n_items) as predicted_rate,
        ratio(s.fp - s.fn, s.n_items) as bias,
        ratio(s.n_commonest, s.n_items) as floor_accuracy,
        ratio(1, s.n_present) as floor_macro_f1,
        ratio(s.n_items - s.n_right, s.n_items) as error_rate,
        ratio(s.n_constant_errors, s.n_items) as constant_error_rate,
        s.weighted_f1,
        ratio(s.tn, s.n_items - s.tp - s.fn) as specificity,
        ratio(s.tn, s.n_said_negative) as npv,
        ratio(s.fn, s.tp + s.fn) as false_negative_rate,
        ratio(
            s.n_right * s.n_items - s.margin_products,
            sqrt(power(s.n_items, 2) - s.gold_squares)
            * sqrt(power(s.n_items, 2) - s.predicted_squares)
        ) as mcc
    from summed as s
    inner join sizes as z using (task, dimension, slice)
)

select
    * exclude (weighted_f1, specificity, npv, false_negative_rate, mcc),
    ratio(precision, base_rate) as lift,
    guesser_f1(base_rate, 1) as floor_f1,
    guesser_f1(base_rate, predicted_rate) as rate_matched_f1,
    if(tp is null, macro_f1 - floor_macro_f1, f1 - floor_f1) as floor_margin,
    f1 - rate_matched_f1 as rate_matched_margin,
    case
        when is_complete
            then rank() over (
                partition by task, dimension, slice, is_complete
                order by if(tp is null, macro_f1, f1) desc
            )
    end as rank,
    weighted_f1, specificity, npv, false_negative_rate, mcc
from scored
