-- What is wrong with the release's rows, in brief?
-- Row: one kind of fault in one column of one file. fault_examples lists the rows.
-- .examples: the first ten items, each with its stray value or annotator
-- .details: the first five stray values or annotators
with described as (
    select
        fault, role, file, subject,
        list(
            coalesce(item_id, concat('row ', data_row))
            || coalesce(' (' || nullif(detail, '') || ')', '')
            order by turn
        ) filter (where turn <= 10) as examples,
        list_sort(list(distinct concat('"', detail, '"'))) as details
    from fault_examples
    group by fault, role, file, subject
)

select
    c.*,
    first_few(d.examples, 10, c.n_rows) as examples,
    first_few(d.details, 5, len(d.details)) as details
from fault_counts as c
inner join described as d using (fault, role, file, subject)
