-- How many ratings do items have?
-- Row: one slice, over the items that have a rating or a gold label.
-- .n_rated: items with at least one rating
-- .n_single: items with exactly one
-- .n_without_gold: rated items that the gold file does not label
-- .min_ratings: the fewest ratings on an item
-- .max_ratings: the most
-- .n_annotators: annotators with a rating in the slice
with panels as (
    select task, dimension, slice, count(distinct annotator) as n_annotators
    from annotator_counts
    group by task, dimension, slice
)

select
    v.task, v.dimension, v.slice,
    cast(sum(v.n_items) as bigint) as n_items,
    cast(sum(v.n_items * v.n_ratings) as bigint) as n_ratings,
    cast(sum(if(v.n_ratings > 0, v.n_items, 0)) as bigint) as n_rated,
    cast(sum(if(v.n_ratings = 1, v.n_items, 0)) as bigint) as n_single,
    cast(sum(if(v.gold is null, v.n_items, 0)) as bigint) as n_without_gold,
    min(v.n_ratings) as min_ratings,
    max(v.n_ratings) as max_ratings,
    max(p.n_annotators) as n_annotators
from vote_counts as v
left join panels as p using (task, dimension, slice)
group by v.task, v.dimension, v.slice
