-- How many gold negatives drew at least one positive rating?
-- Row: one slice of a binary task with a gold file.
-- .n_negatives: gold negatives
-- .n_contested: those that an annotator called positive
-- .rate: n_contested / n_negatives
select
    v.task, v.dimension, v.slice,
    cast(sum(v.n_items) as bigint) as n_negatives,
    cast(sum(if(v.has_positive_vote, v.n_items, 0)) as bigint) as n_contested,
    ratio(n_contested, n_negatives) as rate
from vote_counts as v
inner join tasks as t using (task)
where v.gold != t.positive
group by v.task, v.dimension, v.slice
