-- Do systems raise more false alarms on the items that they helped to choose?
-- Row: one system on one chosen slice, beside the other slices of that dimension.
-- Null: a rate with no gold negatives.
-- .is_selector: whether the system helped to choose the slice
-- .rate_inside: its false-positive rate in the slice
-- .rate_outside: that rate in the other slices
-- .gap: rate_inside less rate_outside
-- .verdict: on a selection effect, over all systems: falsified if every gap is small; supported if
--   every selector's is large and no other system's is; else inconclusive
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

rates as (
    select
        s.task, c.dimension, c.slice, s.system, c.falsified_within, c.supported_above,
        len(list_filter(c.selectors, lambda selector: is_named(s.system, selector)))
        > 0 as is_selector,
        ratio(
            sum(s.fp) filter (where s.slice = c.slice),
            sum(s.n_items - s.tp - s.fn) filter (where s.slice = c.slice)
        ) as rate_inside,
        ratio(
            sum(s.fp) filter (where s.slice != c.slice),
            sum(s.n_items - s.tp - s.fn) filter (where s.slice != c.slice)
        ) as rate_outside
    from chosen as c
    inner join system_scores as s using (dimension)
    inner join tasks as t using (task)
    where t.is_primary and t.positive is not null
    group by all
),

gaps as (
    select *, rate_inside - rate_outside as gap
    from rates
)

select
    task, dimension, slice, system, is_selector, rate_inside, rate_outside, gap,
    case
        when count(gap) filter (where is_selector) over whole = 0 then 'inconclusive'
        when bool_and(abs(gap) <= falsified_within + 1e-12) over whole then 'falsified'
        when
            bool_and((gap > supported_above + 1e-12) = is_selector) over whole
            and count(gap) filter (where not is_selector) over whole > 0
            then 'supported'
        else 'inconclusive'
    end as verdict
from gaps
window whole as (partition by task, dimension, slice)
