-- Which annotations and predictions name an item that the item file lacks?
-- Row: one such row. If the item is annotated, it is numbered below 0, clear of the item file's.
-- Build: scratch
select distinct
    c.source_no, c.row_no, c.item_id,
    row_key(
        -1 - min(case when c.role = 'annotations' then c.row_no end) over (partition by c.item_id)
    ) as item_no
from label_cells as c
inner join coded_cells as k using (source_no, row_no)
where k.item_no is null
