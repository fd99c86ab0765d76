-- Which annotations and predictions name an item that the item file lacks?
-- Row: one such row.
-- Build: table
select distinct
    c.source_no,
    c.row_no,
    c.item_id
from label_cells as c
inner join coded_cells as k on c.source_no = k.source_no and c.row_no = k.row_no
where k.item_no is null
