-- How does one more item of each outcome move each score?
-- Row: one metric and outcome of one system in one slice. An outcome is whether gold is positive,
-- whether the answer is, and whether it is right.
-- Formula: a slope is the metric's derivative by the share of items with that outcome. If one of
-- the four outcomes of a binary task has under five items, each gets half an item more, so that
-- an outcome which was not seen is not taken to be impossible.
-- Build: view
-- .outcome_no: 4 if gold is positive, plus 2 if the answer is, plus 1 if it is right
-- .n_smoothed: n_items, with that half
-- .slope: the derivative
-- .is_counted: 1 if the outcome is in the metric's denominator, else 0
with outcomes as (
    select
        c.task, c.dimension, c.slice, c.system, t.positive, c.n_items,
        if(c.gold = t.positive, 4, 0) + if(c.predicted = t.positive, 2, 0)
        + if(c.gold = c.predicted, 1, 0) as outcome_no
    from system_confusion as c
    inner join tasks as t using (task)
),

tallied as (
    select
        o.task, o.dimension, o.slice, o.system, o.positive, k.outcome_no, k.g, k.s, k.is_right,
        sum(if(o.outcome_no = k.outcome_no, o.n_items, 0)) as n_items
    from outcomes as o
    -- g and s say whether gold and the system are positive. Outcome 0 is any other wrong answer.
    cross join (
        values (0, 0, 0, 0), (1, 0, 0, 1), (2, 0, 1, 0), (4, 1, 0, 0), (7, 1, 1, 1)
    ) as k (outcome_no, g, s, is_right)
    group by o.task, o.dimension, o.slice, o.system, o.positive, k.outcome_no, k.g, k.s, k.is_right
),

smoothed as (
    select
        *,
        n_items + if(
            outcome_no > 0 and positive is not null
            and min(if(outcome_no > 0, n_items, null))
                over (partition by task, dimension, slice, system)
            < 5, 0.5e0, 0e0
        ) as n_smoothed
    from tallied
),

rates as (
    select
        *,
        sum(n_smoothed * g) over whole / sum(n_smoothed) over whole as b,
        sum(n_smoothed * s) over whole / sum(n_smoothed) over whole as q,
        sum(n_smoothed * g * s) over whole / sum(n_smoothed) over whole as hits
    from smoothed
    window whole as (partition by task, dimension, slice, system)
)

select
    r.task, r.dimension, r.slice, r.system, m.metric, r.outcome_no,
    cast(r.n_items as bigint) as n_items,
    r.n_smoothed,
    case m.metric
        when 'accuracy' then r.is_right
        when 'precision' then ratio(r.s * (r.g * r.q - r.hits), r.q * r.q)
        when 'recall' then ratio(r.g * (r.s * r.b - r.hits), r.b * r.b)
        when 'false_positive_rate'
            then ratio((1 - r.g) * (r.s * (1 - r.b) - r.q + r.hits), power(1 - r.b, 2))
        when 'bias' then r.s - r.g
        -- Macro F1 needs the whole matrix. This much serves for its design effect.
        when 'macro_f1'
            then if(
                r.positive is null, r.is_right,
                ratio(r.g * r.s * (r.b + r.q) - r.hits * (r.g + r.s), power(r.b + r.q, 2))
                + ratio(
                    (1 - r.g) * (1 - r.s) * (2 - r.b - r.q)
                    - (1 - r.b - r.q + r.hits) * (2 - r.g - r.s),
                    power(2 - r.b - r.q, 2)
                )
            )
        when 'lift'
            then ratio(r.g * r.s - r.hits * (ratio(r.g, r.b) + ratio(r.s, r.q)), r.b * r.q)
        -- F1's slope, less that of what it is set against.
        else
            2 * ratio(r.g * r.s * (r.b + r.q) - r.hits * (r.g + r.s), power(r.b + r.q, 2))
            - case m.metric
                when 'floor_margin' then 2 * r.g / power(1 + r.b, 2)
                when 'rate_matched_margin'
                    then 2 * ratio(r.q * r.q * r.g + r.b * r.b * r.s, power(r.b + r.q, 2))
                else 0
            end
    end as slope,
    case m.metric
        when 'precision' then r.s
        when 'recall' then r.g
        when 'false_positive_rate' then 1 - r.g
        when 'accuracy' then 1
        when 'bias' then 1
        when 'macro_f1' then if(r.positive is null, 1, greatest(r.g, r.s))
        else greatest(r.g, r.s)
    end as is_counted
from rates as r
cross join (
    values
        ('accuracy'),
        ('precision'),
        ('recall'),
        ('false_positive_rate'),
        ('f1'),
        ('bias'),
        ('lift'),
        ('floor_margin'), ('rate_matched_margin'), ('macro_f1')
) as m (metric)
where r.positive is not null or m.metric in ('accuracy', 'macro_f1')
