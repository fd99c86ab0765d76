-- In which file and record is each fault?
-- Row: one fault on one row. An item that was gathered from several rows has no record.
-- Build: scratch
select
    f.fault, f.source_no, f.subject, f.row_no, f.item_id, f.detail, o.file_no, o.record,
    coalesce(n.file, s.file) as file
from row_faults as f
inner join sources as s on f.source_no = s.source_no
left join row_origins as o on f.source_no = o.source_no and f.row_no = o.row_no
left join files as n on o.file_no = n.file_no
