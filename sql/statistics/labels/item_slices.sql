-- Which slices is each item in?
-- Row: one labelled item in one dimension.
select distinct k.item_id, s.dimension, s.slice
from item_votes
inner join item_keys as k using (item_no)
inner join combination_slices as s using (combination_no)
