-- Which items have each fault? Unlike fault_examples, this has no limit.
-- Row: one item with one fault in one column of one file.
-- Build: stored
-- Needs: rows
-- .detail: the stray value, or the annotator
select distinct fault, source_no, subject, item_id, detail
from row_faults
where item_id is not null
