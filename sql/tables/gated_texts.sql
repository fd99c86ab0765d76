-- What is the text of the gated items? Only your own queries show it.
-- Row: one item.
-- Needs: rows
create table gated_texts (item_id varchar, text varchar, span varchar)
