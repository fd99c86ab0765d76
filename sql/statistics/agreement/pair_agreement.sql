-- How well does each pair of annotators agree on the items that both rated?
-- Row: one pair in one slice.
-- Formula: Cohen (1960, 1968), Scott (1955), Gwet (2008); the indices are Byrt, Bishop and
-- Carlin's (1993). A large prevalence index is what parts AC1 from kappa.
-- Null: a kappa when both used one and the same label; weighted kappas on a nominal scale, and the
-- linear one without declared labels; the binary columns without a positive label.
-- .observed: the share of items on which they agree
-- .cohen_kappa: Cohen's kappa
-- .scott_pi: Scott's pi
-- .gwet_ac1: Gwet's AC1, over the declared number of labels
-- .kappa_linear: Cohen's kappa with linear weights
-- .kappa_quadratic: Cohen's kappa with quadratic weights
-- .positive_agreement: 2 * both positive / (a's positives + b's positives)
-- .negative_agreement: the same for negatives
-- .prevalence_index: (both positive - both negative) / n_items
-- .bias_index: a's positive rate less b's
-- .rater_a: the number of annotator_a
-- .rater_b: the number of annotator_b
with scale as (
    select
        l.task_no, l.label_no,
        cast(l.label = t.positive as integer) as is_positive,
        l.scale_value - min(l.scale_value) over (partition by l.task_no) as x,
        t.scale != 'nominal' as is_ordered,
        t.is_continuous
    from task_labels as l
    inner join tasks as t using (task_no)
),

summed as (
    select
        m.dimension, m.task_no, m.slice_no, m.rater_a, m.rater_b,
        sum(m.n_a) as n,
        sum(m.n_same) as n_same,
        sum(m.n_a * m.n_b) as products,
        sum((m.n_a + m.n_b) * (m.n_a + m.n_b)) / 4 as pooled_squares,
        sum(m.n_a * s.is_positive) as positives_a,
        sum(m.n_b * s.is_positive) as positives_b,
        sum(m.n_same * s.is_positive) as both_positive
    from pair_margins as m
    inner join scale as s using (task_no, label_no)
    group by m.dimension, m.task_no, m.slice_no, m.rater_a, m.rater_b
),

weighted as (
    select
        c.dimension, c.task_no, c.slice_no, c.rater_a, c.rater_b,
        sum(c.n_items * abs(a.x - b.x)) as linear_sum,
        sum(c.n_items * power(a.x - b.x, 2)) as quadratic_sum,
        sum(c.n_items * (a.x * a.x + b.x * b.x))
        - 2 * sum(c.n_items * a.x) * sum(c.n_items * b.x) / sum(c.n_items) as quadratic_by_chance
    from pair_cells as c
    inner join scale as a on c.task_no = a.task_no and c.label_a = a.label_no
    inner join scale as b on c.task_no = b.task_no and c.label_b = b.label_no
    where a.is_ordered and b.is_ordered
    group by c.dimension, c.task_no, c.slice_no, c.rater_a, c.rater_b
),

ordered_margins as not materialized (
    select m.*, s.x
    from pair_margins as m
    inner join scale as s using (task_no, label_no)
    where
        m.task_no in (
            select t.task_no from tasks as t
            where t.scale != 'nominal' and not t.is_continuous
        )
),

linear_chance as (
    select
        a.dimension, a.task_no, a.slice_no, a.rater_a, a.rater_b,
        sum(a.n_a * b.n_b * abs(a.x - b.x)) as linear_products
    from ordered_margins as a
    inner join ordered_margins as b using (dimension, task_no, slice_no, rater_a, rater_b)
    group by a.dimension, a.task_no, a.slice_no, a.rater_a, a.rater_b
)

select
    t.task, p.dimension, s.slice,
    a.rater as annotator_a,
    b.rater as annotator_b,
    cast(p.n as bigint) as n_items,
    p.n_same / p.n as observed,
    chance_corrected(p.n - p.n_same, p.n - p.products / p.n) as cohen_kappa,
    chance_corrected(p.n - p.n_same, p.n - p.pooled_squares / p.n) as scott_pi,
    chance_corrected(p.n - p.n_same, p.n - ratio(p.n - p.pooled_squares / p.n, z.n_labels - 1))
        as gwet_ac1,
    chance_corrected(w.linear_sum, c.linear_products / p.n) as kappa_linear,
    case
        when cohen_kappa is not null then chance_corrected(w.quadratic_sum, w.quadratic_by_chance)
    end
        as kappa_quadratic,
    ratio(2 * p.both_positive, p.positives_a + p.positives_b) as positive_agreement,
    ratio(2 * (p.n_same - p.both_positive), 2 * p.n - p.positives_a - p.positives_b)
        as negative_agreement,
    (2 * p.both_positive - p.n_same) / p.n as prevalence_index,
    (p.positives_a - p.positives_b) / p.n as bias_index,
    p.task_no, p.slice_no, p.rater_a, p.rater_b
from summed as p
inner join tasks as t using (task_no)
inner join task_sizes as z on p.task_no = z.task_no
inner join slices as s using (slice_no)
inner join raters as a on p.rater_a = a.rater_no
inner join raters as b on p.rater_b = b.rater_no
left join weighted as w
    on
        p.dimension = w.dimension and p.task_no = w.task_no and p.slice_no = w.slice_no
        and p.rater_a = w.rater_a and p.rater_b = w.rater_b
left join linear_chance as c
    on
        p.dimension = c.dimension and p.task_no = c.task_no and p.slice_no = c.slice_no
        and p.rater_a = c.rater_a and p.rater_b = c.rater_b
