-- What did each off-the-shelf scorer say about each item?
-- Row: one scorer and item.
-- Needs: rows
-- .output: a number or a category, as the file has it
create table scorer_outputs (item_id varchar, scorer varchar, output varchar)
