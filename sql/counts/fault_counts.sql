-- How many rows have each kind of fault?
-- Row: one kind of fault in one column of one source.
-- .file: the file at fault, or the first few
with by_file as (
    select
        fault, source_no, subject, file,
        row_number() over (partition by fault, source_no, subject order by file) as turn
    from located_faults
    group by fault, source_no, subject, file
),

named as (
    select
        fault, source_no, subject,
        concat(
            array_to_string(list_sort(list(if(turn <= 3, file, null))), ', '),
            if(count(*) > 3, ', ...', '')
        ) as file
    from by_file
    group by fault, source_no, subject
)

select
    f.fault, s.role, n.file, f.subject, count(*) as n_rows, count(distinct f.item_id) as n_items,
    f.source_no
from located_faults as f
inner join named as n using (fault, source_no, subject)
inner join sources as s using (source_no)
group by f.fault, s.role, n.file, f.subject, f.source_no
