-- Which items does each row of `faults` stand for?
-- Row: one kind of fault in one column of one file, if all of its items are known.
-- .subjects: every item, with its stray value or annotator
with known as (
    select fault, source_no, subject, item_id, detail from faulty_items
    union
    -- Where the rows stayed in a cluster or were not stored, the examples may be all of them.
    select e.fault, e.source_no, e.subject, e.item_id, e.detail
    from fault_examples as e
    inner join fault_counts as c using (fault, source_no, subject)
    where e.item_id is not null
    qualify max(e.turn) over (partition by e.fault, e.source_no, e.subject) >= c.n_rows
)

select
    c.fault, c.role, c.file, c.subject,
    list_sort(list(concat(k.item_id, ' (' || nullif(k.detail, '') || ')'))) as subjects
from known as k
inner join fault_counts as c using (fault, source_no, subject)
group by c.fault, c.role, c.file, c.subject
