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
-- .is_at_chance: as annotator_standing judges it, against their peers where they have some
-- .peer_kappa: their kappa with their peers
with done as (
    select task, dimension, slice, annotator, cast(sum(n_said) as bigint) as n_items
    from annotator_counts
    where reference = 'none'
    group by all
),

sizes as (
    select task, dimension, slice, sum(n_items) as n_items from vote_counts
    group by all
),

kappas as (
    select
        k.*,
        max(k.kappa) filter (where k.reference = 'peers')
            over (partition by k.task, k.dimension, k.slice, k.annotator) as peer_kappa
    from annotator_kappas as k
)

select
    a.task, a.dimension, a.slice, a.annotator, a.n_items,
    ratio(a.n_items, s.n_items) as coverage,
    if(t.has_gold, 'gold', 'peers') as reference,
    coalesce(c.n_items, 0) as n_compared,
    c.accuracy, c.kappa,
    sqrt(ratio(c.chance, c.n_items * (1 - c.chance))) as chance_se,
    coalesce(j.is_at_chance, false) as is_at_chance,
    c.peer_kappa
from done as a
inner join tasks as t using (task)
inner join sizes as s on a.task = s.task and a.dimension = s.dimension and a.slice = s.slice
left join kappas as c
    on
        a.task = c.task and a.dimension = c.dimension and a.slice = c.slice
        and a.annotator = c.annotator and c.reference = if(t.has_gold, 'gold', 'peers')
left join annotator_standing as j
    on
        t.question_no = j.question_no and a.dimension = j.dimension and a.slice = j.slice
        and a.annotator = j.annotator
