-- Which way did the gold file decide the tied votes?
-- Row: one gold label in one slice, over rated items.
-- .n_label: rated items with this gold label
-- .n_ties: those whose vote was tied
-- .tie_share: this label's share of all the slice's ties
select
    task, dimension, slice, gold as label,
    cast(sum(n_items) as bigint) as n_label,
    cast(sum(if(is_tie, n_items, 0)) as bigint) as n_ties,
    ratio(n_ties, sum(n_ties) over (partition by task, dimension, slice)) as tie_share
from vote_counts
where n_ratings > 0 and gold is not null
group by task, dimension, slice, gold
