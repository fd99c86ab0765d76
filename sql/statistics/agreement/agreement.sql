-- How well do the annotators agree, taken together?
-- Row: one coefficient in one slice. Ordered scales add weighted forms and other alphas.
-- Formula: Gwet's definitions and linearised variances, for any pattern of missing ratings, with a
-- t interval cut to the coefficient's range. Under text_group the variance is multiplied by a
-- design effect. If no item differs from the rest, the interval allows for the share that could
-- have been missed, by Wilson's bound. Alpha uses Krippendorff's metric for the declared scale.
-- Null: the note says why.
-- .coefficient: its name
-- .value: the coefficient
-- .n_items: items with at least two ratings
with forms (family, metric, coefficient) as (
    values
        ('observed', 'nominal', 'observed'),
        ('alpha', 'declared', 'krippendorff_alpha'),
        ('fleiss', 'nominal', 'fleiss_kappa'),
        ('conger', 'nominal', 'conger_kappa'),
        ('gwet', 'nominal', 'gwet_ac1'),
        ('brennan_prediger', 'nominal', 'brennan_prediger'),
        ('pooled', 'nominal', 'pooled_kappa'),
        ('alpha', 'nominal', 'krippendorff_alpha_nominal'),
        ('alpha', 'ordinal', 'krippendorff_alpha_ordinal'),
        ('alpha', 'quadratic', 'krippendorff_alpha_interval'),
        ('alpha', 'ratio', 'krippendorff_alpha_ratio'),
        ('alpha', 'linear', 'krippendorff_alpha_linear'),
        ('observed', 'linear', 'observed_linear'),
        ('observed', 'quadratic', 'observed_quadratic'),
        ('fleiss', 'linear', 'fleiss_kappa_linear'),
        ('fleiss', 'quadratic', 'fleiss_kappa_quadratic'),
        ('conger', 'linear', 'conger_kappa_linear'),
        ('conger', 'quadratic', 'conger_kappa_quadratic'),
        ('gwet', 'linear', 'gwet_ac2_linear'),
        ('gwet', 'quadratic', 'gwet_ac2_quadratic'),
        ('brennan_prediger', 'linear', 'brennan_prediger_linear'),
        ('brennan_prediger', 'quadratic', 'brennan_prediger_quadratic')
),

task_forms as (
    select
        t.task_no, t.task, t.is_continuous, f.family, f.coefficient,
        if(f.metric = 'declared', replace(t.scale, 'interval', 'quadratic'), f.metric) as metric
    from tasks as t
    cross join forms as f
    where
        case
            when t.scale = 'nominal'
                then
                    f.metric in ('nominal', 'declared')
                    and f.coefficient != 'krippendorff_alpha_nominal'
            when f.metric = 'ratio' then t.scale = 'ratio'
            when t.is_continuous
                then f.metric = 'nominal' or (f.family = 'alpha' and f.metric != 'linear')
            else true
        end
),

used as (
    select
        task_no, slice_no,
        count(*) as n_used,
        count(*) filter (where n_pairable > 0) as n_used_in_pairs
    from label_vote_counts
    group by task_no, slice_no
),

pooled_margins as (
    select task_no, slice_no, label_no, sum(n_a) as n_a, sum(n_b) as n_b, sum(n_same) as n_same
    from (
        select
            task_no, slice_no, label_a as label_no, cast(n_pairs as double) as n_a, 0 as n_b,
            if(label_a = label_b, n_pairs, 0) as n_same
        from pooled_pair_counts
        union all
        select task_no, slice_no, label_b as label_no, 0 as n_a, n_pairs as n_b, 0 as n_same
        from pooled_pair_counts
    ) as sides
    group by task_no, slice_no, label_no
),

sums as (
    select * from agreement_sums
    union all
    select
        task_no, slice_no,
        'nominal' as metric,
        'pooled' as family,
        null as n_items, null as n_paired, null as n_pairable,
        1 - sum(n_same) / sum(n_a) as observed,
        1 - sum(n_a * n_b) / power(sum(n_a), 2) as expected,
        null as observed_squares, null as expected_squares, null as cross_products,
        null as paired_expected_gap
    from pooled_margins
    group by task_no, slice_no
),

judged as (
    select
        f.task, s.dimension, s.slice, f.coefficient, f.family,
        m.n_items, m.n_paired, m.n_pairable, m.observed, m.expected, m.observed_squares,
        m.expected_squares, m.cross_products, m.paired_expected_gap,
        coalesce(o.n_paired, 0) as n_with_pairs,
        coalesce(d.design_effect, 1) as effect,
        case
            when o.n_paired is null then 'no item has two ratings'
            when f.is_continuous and f.family not in ('alpha', 'observed')
                then 'needs declared labels'
            when f.family in ('conger', 'pooled') and z.n_annotators = 0 then 'needs annotator ids'
            when f.family = 'pooled' and not z.has_pairs then 'past the limit on annotator pairs'
            when m.observed is null then 'over 20,000 distinct values on a ratio scale'
            when
                f.family != 'observed' and z.n_labels = 1
                or f.family in ('fleiss', 'conger') and u.n_used = 1
                or f.family in ('alpha', 'pooled') and u.n_used_in_pairs = 1
                then 'only one label was used, so chance agreement is 1'
        end as obstacle
    from used as u
    inner join task_forms as f using (task_no)
    inner join task_sizes as z on u.task_no = z.task_no
    inner join slices as s using (slice_no)
    left join agreement_sums as o
        on
            u.task_no = o.task_no and u.slice_no = o.slice_no and o.family = 'observed'
            and o.metric = 'nominal'
    left join sums as m
        on
            u.task_no = m.task_no and u.slice_no = m.slice_no and f.family = m.family
            and f.metric = m.metric
    left join design_effects as d
        on
            f.task = d.task and s.dimension = d.dimension and s.slice = d.slice
            and d.quantity = if(f.family in ('alpha', 'fleiss', 'conger'), 'kappa', 'observed')
),

-- The variance of 1 - observed / expected, linearised: `squares + products` is the sum over items
-- of the square of each item's influence, times expected^2.
spread as (
    select
        *,
        ratio(n_items, n_paired) as weight,
        ratio(observed, expected) as share,
        weight * weight * observed_squares + 4 * share * share * expected_squares
        + power(expected - observed, 2) * n_items * (weight - 1) as squares,
        4 * share * weight * ((expected - observed) * paired_expected_gap - cross_products)
            as products
    from judged
),

estimated as (
    select
        task, dimension, slice, coefficient, n_items, n_with_pairs,
        if(family = 'observed', 0, -1) as lowest,
        ratio(1 - wilson(n_with_pairs / effect, n_with_pairs / effect, -1), expected) as unseen,
        case
            when obstacle is null
                then
                    chance_corrected(
                        observed * if(family = 'alpha', 1 - ratio(1, n_pairable), 1), expected
                    )
        end as value,
        -- Terms that cancel to rounding error mean that there is no variance.
        case
            when obstacle is null
                then ratio(
                    sqrt(ratio(
                        if(squares + products < 1e-13 * squares, 0, squares + products) * effect,
                        n_items * (n_items - 1)
                    )),
                    expected
                )
        end as se,
        case
            when obstacle is not null then obstacle
            when family = 'pooled' then 'no interval: pairs on one item are not independent'
            when n_items = 1 then 'no interval from one item'
            when expected_squares is null then 'no interval past the limit on annotator pairs'
        end as note
    from spread
),

widened as (
    select *, if(se < 1e-9, unseen, t95(n_items - 1) * se) as half_width from estimated
)

select
    task, dimension, slice, coefficient, value, se,
    case when se is not null then greatest(value - half_width, least(lowest, value)) end as ci_low,
    case when se is not null then least(value + half_width, 1) end as ci_high,
    n_with_pairs as n_items,
    note
from widened
