-- How often did the annotators tie, and how often did gold overrule their majority?
-- Row: one slice, over rated items. A tie is never counted as overruled.
-- Null: the last four columns, without a gold file.
-- .n_unanimous: items on which all ratings agree
-- .n_ties: items whose vote is tied
-- .n_majorities: items with a gold label and a majority
-- .n_overruled: those on which the two differ
-- .overruled_rate: n_overruled / n_majorities
-- .n_unchosen: items whose gold label no annotator gave
select
    task, dimension, slice,
    cast(sum(v.n_items) as bigint) as n_items,
    cast(sum(if(is_unanimous, v.n_items, 0)) as bigint) as n_unanimous,
    cast(sum(if(is_tie, v.n_items, 0)) as bigint) as n_ties,
    cast(sum(if(is_tie, 0, v.n_items)) filter (where gold is not null) as bigint) as n_majorities,
    cast(sum(if(is_overruled, v.n_items, 0)) filter (where gold is not null) as bigint)
        as n_overruled,
    ratio(n_overruled, n_majorities) as overruled_rate,
    cast(sum(if(is_gold_chosen, 0, v.n_items)) filter (where gold is not null) as bigint)
        as n_unchosen
from vote_counts as v
where n_ratings > 0
group by task, dimension, slice
