-- Which items are in a declared group, and so may not be independent of each other?
-- Row: one such item. There are none unless the manifest sets text_group.
select item_no, text_group from item_rows
where text_group is not null
