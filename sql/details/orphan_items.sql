-- Which annotated items does the item file lack? They count towards agreement, not gold.
-- Row: one such item, with a negative number.
select
    row_key(-1 - min(row_no)) as item_no,
    item_id
from orphan_rows
where source_no = 1
group by item_id
