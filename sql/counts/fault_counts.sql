-- How many rows have each kind of fault?
-- Row: one kind of fault in one column of one file.
select
    f.fault, s.role, s.file, f.subject,
    count(*) as n_rows,
    count(distinct f.item_id) as n_items
from row_faults as f
inner join sources as s using (source_no)
group by f.fault, s.role, s.file, f.subject
