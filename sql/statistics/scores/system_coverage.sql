-- Did each system answer all the items of the splits that it was run on?
-- Row: one system on one task. A split in which it answered nothing is left out of the count.
-- Null: scored_on, unless it answered nothing in some split.
-- .n_items: items with a gold label that the system answered
-- .coverage: their share of the items with a gold label in those splits
-- .scored_on: those splits, as split=test
with answered as (
    select task, dimension, slice, system, sum(n_items) as n_items
    from system_confusion
    group by all
),

sizes as (
    select task, dimension, slice, sum(n_items) as n_gold
    from gold_counts
    group by all
)

select
    a.task, a.system,
    cast(sum(a.n_items) as bigint) as n_items,
    ratio(sum(a.n_items), sum(z.n_gold)) as coverage,
    case
        when a.dimension != 'all'
            then string_agg(concat(a.dimension, '=', a.slice), ' and ' order by a.slice)
    end as scored_on
from answered as a
inner join sizes as z using (task, dimension, slice)
inner join dimensions as d using (dimension)
where d.is_split or a.dimension = 'all'
group by a.task, a.system, a.dimension, d.dimension_no
qualify
    row_number() over (partition by a.task, a.system order by coverage desc, d.dimension_no asc) = 1
