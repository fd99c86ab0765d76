-- Does a scorer's output, or a system's label, track gold at all?
-- Row: one scorer or system in one slice.
-- Formula: Pearson's chi-square without a continuity correction; Pearson's r with the positive
-- label.
-- Null: chi_square for over 20 outputs or a constant; point_biserial unless the task is binary and
-- the outputs are numbers that vary.
-- .chi_square: the test statistic
-- .df: its degrees of freedom
-- .chi_square_p: its p-value
-- .point_biserial: the correlation
-- .point_biserial_p: its two-sided p-value
with outputs as (
    select task, dimension, slice, scorer, gold, output, n_items, mean_output, output_variance
    from scorer_counts
    union all
    select
        task, dimension, slice, system as scorer, gold, coalesce(predicted, '') as output, n_items,
        null as mean_output, null as output_variance
    from system_confusion
    where system not in (select c.scorer from scorer_counts as c)
),

margins as (
    select
        o.*,
        cast(o.gold = t.positive as integer) as is_positive,
        sum(o.n_items) over (partition by o.task, o.dimension, o.slice, o.scorer, o.gold) as n_gold,
        sum(o.n_items)
            over (partition by o.task, o.dimension, o.slice, o.scorer, o.output)
            as n_output,
        o.mean_output - sum(o.n_items * o.mean_output) over whole / sum(o.n_items) over whole as gap
    from outputs as o
    inner join tasks as t using (task)
    window whole as (partition by o.task, o.dimension, o.slice, o.scorer)
),

tested as (
    select
        task, dimension, slice, scorer,
        cast(sum(m.n_items) as bigint) as n_items,
        case
            when count(distinct gold) > 1 and count(distinct output) > 1
                then (count(distinct gold) - 1) * (count(distinct output) - 1)
        end as df,
        case
            when df > 0
                then
                    greatest(
                        sum(m.n_items) * (sum(ratio(power(m.n_items, 2), n_gold * n_output)) - 1), 0
                    )
        end as chi_square,
        case
            when min(mean_output) < max(mean_output) or max(output_variance) > 0
                then ratio(
                    sum(m.n_items * is_positive * gap),
                    sqrt(
                        sum(m.n_items * (output_variance + gap * gap))
                        * sum(m.n_items * is_positive)
                        * (1 - sum(m.n_items * is_positive) / sum(m.n_items))
                    )
                )
        end as point_biserial
    from margins as m
    group by task, dimension, slice, scorer
)

select
    t.*,
    max(p.p_value) filter (where p.test = 'chi_square') as chi_square_p,
    max(p.p_value) filter (where p.test = 'point_biserial') as point_biserial_p
from tested as t
left join p_values as p
    on t.task = p.task and t.dimension = p.dimension and t.slice = p.slice and t.scorer = p.subject
group by all
