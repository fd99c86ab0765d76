-- What does the release know about the items behind each row of a printed table?
-- Row: one printed row.
-- Null: the counts, if the release has no such slice; n_positives without a positive label.
-- .n_items: the slice's items that have a gold label
-- .n_positives: its gold positives
select
    p.result_no, p.source, p.system, p.task, p.dimension,
    coalesce(max(g.slice), p.slice) as slice,
    p.n, p.aggregation,
    cast(sum(g.n_items) as bigint) as n_items,
    cast(sum(g.n_items * cast(g.label = t.positive as integer)) as bigint) as n_positives
from
    (
        select distinct result_no, source, system, task, dimension, slice, n, aggregation
        from printed_results
    ) as p
inner join tasks as t using (task)
left join gold_counts as g
    on p.task = g.task and p.dimension = g.dimension and label_key(p.slice) = label_key(g.slice)
group by p.result_no, p.source, p.system, p.task, p.dimension, p.slice, p.n, p.aggregation
