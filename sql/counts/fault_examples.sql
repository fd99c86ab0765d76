-- Where are the faults?
-- Row: one fault, for the first 1,000 of each kind in each column of each source.
-- .data_row: the row's number in its table, from 1; NULL for data that stayed in a cluster
-- .line: the line on which the row starts; NULL in a format without lines
-- .detail: the stray value, or the annotator
-- .turn: its place among faults of its kind
with ranked as (
    select
        *,
        row_number() over (
            partition by fault, source_no, subject order by item_id, detail, row_no
        ) as turn
    from located_faults
)

select
    f.fault, s.role, f.file, f.subject, data_row(f.row_no) as data_row, f.item_id, f.detail, f.turn,
    cast(null as bigint) as line, if(f.record > 0, f.record, null) as record, f.source_no, f.file_no
from ranked as f
inner join sources as s using (source_no)
where f.turn <= 1000
