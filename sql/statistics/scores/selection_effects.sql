-- Do systems raise more false alarms on the items that they helped to choose?
-- Row: one system on one chosen slice, beside the other slices of that dimension.
-- Formula: the interval is Newcombe's (1998), from Wilson's for each rate.
-- Null: a rate with no gold negatives.
-- .is_selector: whether the system helped to choose the slice
-- .rate_inside: its false-positive rate in the slice
-- .rate_outside: that rate in the other slices
-- .gap: rate_inside less rate_outside
-- .verdict: on a selection effect, over all systems: falsified if every gap's whole interval is
--   small; supported if every selector's gap is large, with an interval above 0, and every other
--   system's is not, with an interval under the selectors' gaps; else inconclusive
-- .z: the gap in standard errors, on the arcsine scale
with chosen as (
    select
        c.dimension, s.slice,
        list(c.selector) as selectors,
        max(c.falsified_within) as falsified_within,
        max(c.supported_above) as supported_above
    from selections as c
    inner join slices as s on c.dimension = s.dimension and label_key(c.slice) = label_key(s.slice)
    group by c.dimension, s.slice
),

negatives as (
    select
        c.task, c.dimension, c.slice, c.system,
        sum(c.n_items) as n_inside,
        sum(if(c.predicted = t.positive, c.n_items, 0)) as fp_inside
    from system_confusion as c
    inner join tasks as t using (task)
    where t.is_primary and c.gold != t.positive
    group by all
),

totals as (
    select task, dimension, system, sum(n_inside) as n_all, sum(fp_inside) as fp_all
    from negatives
    group by all
),

rates as (
    select
        a.task, c.dimension, c.slice, a.system, c.falsified_within, c.supported_above,
        len(list_filter(c.selectors, lambda selector: is_named(a.system, selector)))
        > 0 as is_selector,
        a.n_all - coalesce(n.n_inside, 0) as n_outside,
        ratio(n.fp_inside, n.n_inside) as rate_inside,
        ratio(a.fp_all - coalesce(n.fp_inside, 0), n_outside) as rate_outside,
        -- The numbers of independent items that the negatives are worth.
        n.n_inside / coalesce(d.design_effect, 1) as n_in,
        nullif(n_outside, 0) / coalesce(w.design_effect, 1) as n_out
    from chosen as c
    inner join totals as a using (dimension)
    left join negatives as n
        on
            a.task = n.task and c.dimension = n.dimension and c.slice = n.slice
            and a.system = n.system
    left join design_effects as d
        on
            a.task = d.task and c.dimension = d.dimension and c.slice = d.slice
            and a.system = d.subject and d.quantity = 'false_positive_rate'
    left join design_effects as w
        on
            a.task = w.task and w.dimension = 'all' and a.system = w.subject
            and w.quantity = 'false_positive_rate'
),

gaps as (
    select
        *,
        rate_inside - rate_outside as gap,
        rate_inside - rate_outside - sqrt(
            power(rate_inside - wilson(rate_inside * n_in, n_in, -1), 2)
            + power(wilson(rate_outside * n_out, n_out, 1) - rate_outside, 2)
        ) as ci_low,
        rate_inside - rate_outside + sqrt(
            power(wilson(rate_inside * n_in, n_in, 1) - rate_inside, 2)
            + power(rate_outside - wilson(rate_outside * n_out, n_out, -1), 2)
        ) as ci_high,
        2 * (
            asin(sqrt((rate_inside * n_in + 0.375) / (n_in + 0.75)))
            - asin(sqrt((rate_outside * n_out + 0.375) / (n_out + 0.75)))
        ) / sqrt(1 / n_in + 1 / n_out) as z
    from rates
)

select
    task, dimension, slice, system, is_selector, rate_inside, rate_outside, gap,
    case
        when count(gap) filter (where is_selector) over whole = 0 then 'inconclusive'
        when max(greatest(-ci_low, ci_high)) over whole <= falsified_within then 'falsified'
        when
            bool_and((gap > supported_above + 1e-12) = is_selector) over whole
            and min(ci_low) filter (where is_selector) over whole > 0
            and max(ci_high) filter (where not is_selector) over whole
            < min(gap) filter (where is_selector) over whole
            then 'supported'
        else 'inconclusive'
    end as verdict,
    ci_low, ci_high, z
from gaps
window whole as (partition by task, dimension, slice)
