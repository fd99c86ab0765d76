-- Which annotated items does the item file lack? They count towards agreement, not gold.
-- Row: one such item.
-- Build: stored
-- Needs: rows
select distinct item_no, item_id
from orphan_rows
where item_no is not null
