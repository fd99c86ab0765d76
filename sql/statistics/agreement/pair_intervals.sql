-- How sure is each pair's coefficient?
-- Row: one coefficient of one pair in one slice, for tasks with declared or nominal labels.
-- Formula: the same linearised variance and t interval as in `agreement`, for two raters.
-- Under text_group it takes the panel's design effect.
-- Null: an undefined coefficient has no row; one item gives no interval.
-- .coefficient: a column of pair_agreement
-- .value: the coefficient
with pairs as (
    select
        * exclude (cohen_kappa, scott_pi, gwet_ac1, kappa_linear, kappa_quadratic),
        unnest(['cohen_kappa', 'scott_pi', 'gwet_ac1', 'kappa_linear', 'kappa_quadratic'])
            as coefficient,
        unnest([cohen_kappa, scott_pi, gwet_ac1, kappa_linear, kappa_quadratic]) as value,
        unnest([0, 0, 0, 1, 2]) as exponent
    from pair_agreement
),

-- For each pair of labels: its own disagreement, and what chance would give each of its two labels.
label_pair_terms as (
    select
        p.task, p.dimension, p.slice, p.annotator_a, p.annotator_b, p.rater_a, p.rater_b,
        p.coefficient, p.value, p.n_items, c.label_a, c.label_b,
        c.n_items as n_alike,
        max(if(c.label_a = c.label_b, 0, power(abs(a.scale_value - b.scale_value), p.exponent)))
            as distance,
        sum(
            if(m.label_no = c.label_a, 0, power(abs(a.scale_value - k.scale_value), p.exponent))
            * if(p.coefficient in ('scott_pi', 'gwet_ac1'), (m.n_a + m.n_b) / 2, m.n_b)
            + if(m.label_no = c.label_b, 0, power(abs(b.scale_value - k.scale_value), p.exponent))
            * if(p.coefficient in ('scott_pi', 'gwet_ac1'), (m.n_a + m.n_b) / 2, m.n_a)
        ) / (2 * p.n_items) as spread,
        if(p.coefficient = 'gwet_ac1', 1 - spread / (max(a.n_labels) - 1), spread) as by_chance
    from pairs as p
    inner join tasks as t using (task_no)
    inner join pair_cells as c
        on
            p.dimension = c.dimension and p.task_no = c.task_no and p.slice_no = c.slice_no
            and p.rater_a = c.rater_a and p.rater_b = c.rater_b
    inner join pair_margins as m
        on
            p.dimension = m.dimension and p.task_no = m.task_no and p.slice_no = m.slice_no
            and p.rater_a = m.rater_a and p.rater_b = m.rater_b
    inner join task_labels as a on p.task_no = a.task_no and c.label_a = a.label_no
    inner join task_labels as b on p.task_no = b.task_no and c.label_b = b.label_no
    inner join task_labels as k on p.task_no = k.task_no and m.label_no = k.label_no
    where p.value is not null and not t.is_continuous
    group by
        p.task, p.dimension, p.slice, p.annotator_a, p.annotator_b, p.rater_a, p.rater_b,
        p.coefficient, p.value, p.n_items, c.label_a, c.label_b, c.n_items
),

centred as (
    select
        *,
        sum(n_alike * by_chance) over (
            partition by task, dimension, slice, rater_a, rater_b, coefficient
        ) / n_items as expected
    from label_pair_terms
),

spreads as (
    select
        task, dimension, slice, annotator_a, annotator_b, rater_a, rater_b, coefficient, value,
        n_items,
        max(expected) as expected,
        sqrt(ratio(
            sum(
                n_alike * power(((1 - value) * (2 * by_chance - expected) - distance) / expected, 2)
            ),
            n_items * (n_items - 1)
        )) as se
    from centred
    group by
        task, dimension, slice, annotator_a, annotator_b, rater_a, rater_b, coefficient, value,
        n_items
),

widened as (
    select
        p.* exclude (se),
        coalesce(d.design_effect, 1) as effect,
        p.se * sqrt(effect) as se,
        if(
            p.se < 1e-9, ratio(1 - wilson(p.n_items / effect, p.n_items / effect, -1), p.expected),
            t95(p.n_items - 1) * p.se * sqrt(effect)
        ) as half_width
    from spreads as p
    left join design_effects as d
        on
            p.task = d.task and p.dimension = d.dimension and p.slice = d.slice
            and d.quantity = if(p.coefficient = 'gwet_ac1', 'observed', 'kappa')
)

select
    * exclude (expected, effect, half_width),
    case when se is not null then greatest(value - half_width, least(-1, value)) end as ci_low,
    case when se is not null then least(value + half_width, 1) end as ci_high
from widened
