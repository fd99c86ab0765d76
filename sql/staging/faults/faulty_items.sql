-- Which items have each fault? Unlike fault_examples, this has no limit.
-- Row: one item with one fault in one column of one file.
-- Build: stored
-- Needs: rows
-- .detail: the stray value, or the annotator
select distinct f.fault, s.role, s.file, f.subject, f.item_id, f.detail
from row_faults as f
inner join sources as s using (source_no)
where f.item_id is not null
