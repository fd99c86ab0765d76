-- Which id does each item number stand for?
-- Row: one row of the item file, or one annotated item that it lacks.
select item_no, item_id from item_rows
union all
select item_no, item_id from orphan_items
