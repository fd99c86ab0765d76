-- How much of the release has text, and how much of it is gated?
-- Row: one slice, over the items that have a gold label.
-- Null: the positive counts, without a positive label.
-- .n_public: items whose text is in the release
-- .n_gated: items whose text came from --gated-text
-- .n_without_text: items with neither
-- .n_positives: gold positives
-- .n_public_positives: those whose text is in the release
-- .coverage: the share of items with text of either kind
with tallied as (
    select task, dimension, slice, label, n_items, 0 as n_public, 0 as n_gated
    from gold_counts
    union all
    select
        task, dimension, slice, label, 0 as n_items, if(is_gated, 0, n_texts) as n_public,
        if(is_gated, n_texts, 0) as n_gated
    from text_counts
)

select
    c.task, c.dimension, c.slice,
    cast(sum(c.n_items) as bigint) as n_items,
    cast(sum(c.n_public) as bigint) as n_public,
    cast(sum(c.n_gated) as bigint) as n_gated,
    cast(sum(c.n_items - c.n_public - c.n_gated) as bigint) as n_without_text,
    ratio(sum(c.n_public + c.n_gated), sum(c.n_items)) as coverage,
    cast(sum(c.n_items * cast(c.label = t.positive as integer)) as bigint) as n_positives,
    cast(sum(c.n_public * cast(c.label = t.positive as integer)) as bigint) as n_public_positives,
    max(a.access) as access
from tallied as c
inner join tasks as t using (task)
left join (
    select
        dimension, label_key(slice) as slice_key, string_agg(access, '; ' order by access) as access
    from access_terms
    group by all
) as a on c.dimension = a.dimension and label_key(c.slice) = a.slice_key
group by c.task, c.dimension, c.slice
