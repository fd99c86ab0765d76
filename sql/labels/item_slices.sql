-- Which slices is each item in?
-- Row: one labelled item in one dimension.
select distinct
    k.item_id,
    s.dimension,
    s.slice
from item_votes as v
inner join item_keys as k on v.item_no = k.item_no
inner join sliced_cells as s on v.cell_no = s.cell_no
