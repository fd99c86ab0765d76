-- Where does a system get a class wrong more often than it does in the other slices?
-- Row: one system in one slice, if some class of ten items or more on each side has a recall that
-- is lower there by 0.15 and beyond chance. A different mix of classes does not count.
-- Formula: Anscombe's (1948) arcsine test of two proportions, corrected for all that are tried.
with classes as (
    select
        c.task, c.dimension, c.slice, c.system, c.gold,
        sum(c.n_items) as n_inside,
        sum(if(c.gold = c.predicted, c.n_items, 0)) as k_inside,
        sum(n_inside) over others - n_inside as n_outside,
        sum(k_inside) over others - k_inside as k_outside
    from system_confusion as c
    group by c.task, c.dimension, c.slice, c.system, c.gold
    window others as (partition by c.task, c.dimension, c.system, c.gold)
),

tested as (
    select
        c.task, c.dimension, c.slice, c.system,
        c.k_outside / c.n_outside - c.k_inside / c.n_inside as gap,
        2 * (
            asin(sqrt((c.k_outside + 0.375) / (c.n_outside + 0.75)))
            - asin(sqrt((c.k_inside + 0.375) / (c.n_inside + 0.75)))
        ) / sqrt((1 / c.n_inside + 1 / c.n_outside) * coalesce(d.design_effect, 1)) as z,
        count(*) over () as n_tests
    from classes as c
    left join design_effects as d
        on
            c.task = d.task and c.dimension = d.dimension and c.slice = d.slice
            and c.system = d.subject and d.quantity = 'accuracy'
    where least(c.n_inside, c.n_outside) >= 10
)

select distinct task, dimension, slice, system
from tested
where gap >= 0.15 and z >= alarm_z(n_tests)
