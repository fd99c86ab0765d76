-- Which slices are there, and how large is each?
-- Row: one slice. The whole release is dimension 'all', slice 'all'.
-- .n_items: items in the item file, with or without a gold label
select slice_no, dimension, slice, cast(sum(n_items) as bigint) as n_items
from combination_slices
group by slice_no, dimension, slice
order by slice_no
