-- How much has each annotator done, and do they beat chance?
-- Row: one annotator in one slice. The reference is gold, or their peers without a gold file.
-- Formula: Cohen's kappa against the reference.
-- Null: the figures against the reference, if it covers none of their items.
-- .n_items: items that they rated
-- .coverage: that as a share of the slice's items that have a rating or a gold label
-- .n_compared: those that the reference covers
-- .accuracy: their agreement with the reference
-- .kappa: the same, corrected for chance
-- .chance_se: its standard error under chance, sqrt(chance / (n * (1 - chance)))
-- .is_at_chance: whether kappa is not clearly above 0 and is clearly under 0.3; on an ordered scale
--   their correlation must fail too, and against peers they must be 0.1 under the median annotator
with summed as (
    select
        c.task, c.dimension, c.slice, c.annotator,
        if(t.has_gold, 'gold', 'peers') as compared_with,
        c.reference = compared_with as is_compared,
        cast(sum(c.n_said) as bigint) as n_items,
        ratio(sum(c.both_sum), sum(c.n_said)) as accuracy,
        ratio(sum(c.n_said * c.reference_sum), power(sum(c.n_said), 2)) as chance,
        chance_corrected(1 - accuracy, 1 - chance) as kappa
    from annotator_counts as c
    inner join tasks as t using (task)
    where c.reference in ('none', if(t.has_gold, 'gold', 'peers'))
    group by all
)

select
    a.task, a.dimension, a.slice, a.annotator, a.n_items,
    ratio(a.n_items, s.n_items) as coverage,
    a.compared_with as reference,
    coalesce(c.n_items, 0) as n_compared,
    c.accuracy, c.kappa,
    sqrt(ratio(c.chance, c.n_items * (1 - c.chance))) as chance_se,
    coalesce(
        c.n_items >= k.min_items
        and c.kappa <= z95() * chance_se
        and c.kappa + z95() * chance_se < 0.3
        and coalesce(v.correlation, 0) <= z95() / sqrt(c.n_items)
        and (
            a.compared_with = 'gold'
            or c.kappa < median(c.kappa) over (partition by a.task, a.dimension, a.slice) - 0.1
        ),
        false
    ) as is_at_chance
from summed as a
inner join (
    select task, dimension, slice, sum(n_items) as n_items from vote_counts
    group by task, dimension, slice
) as s on a.task = s.task and a.dimension = s.dimension and a.slice = s.slice
cross join settings as k
left join summed as c
    on
        a.task = c.task and a.dimension = c.dimension and a.slice = c.slice
        and a.annotator = c.annotator and c.is_compared
left join scale_shifts as v
    on
        a.task = v.task and a.dimension = v.dimension and a.slice = v.slice
        and a.annotator = v.rater and not v.is_system
where not a.is_compared
