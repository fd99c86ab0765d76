-- What is wrong with the release's rows, in brief?
-- Row: one kind of fault in one column of one source. fault_examples lists the rows.
-- .examples: the first ten items, each with its stray value or annotator
-- .details: the first five stray values or annotators
-- .place: the file and line of one of them
with described as (
    select
        fault, source_no, subject,
        list(
            coalesce(item_id, concat('row ', data_row))
            || coalesce(' (' || nullif(detail, '') || ')', '')
            order by turn
        ) filter (where turn <= 10) as examples,
        list_sort(list(distinct concat('"', detail, '"'))) as details,
        first(
            file || coalesce(', line ' || line, ', record ' || record) order by file_no, record
        ) as place
    from fault_examples
    group by fault, source_no, subject
)

select
    c.* exclude (source_no),
    first_few(d.examples, 10, c.n_rows) as examples,
    first_few(d.details, 5, len(d.details)) as details,
    d.place
from fault_counts as c
inner join described as d using (fault, source_no, subject)
