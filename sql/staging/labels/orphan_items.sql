-- Which annotated items does the item file lack? They count towards agreement, not gold.
-- Row: one such item.
-- Build: stored
-- Needs: rows
select item_no, min(item_id) as item_id
from unmatched_rows
where item_no < 0
group by item_no
