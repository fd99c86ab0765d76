-- Which slices are there, and how large is each?
-- Row: one slice. The whole release is dimension 'all', slice 'all'.
-- .n_items: items in the item file, with or without a gold label
select
    cast(row_number() over (order by dimension_no, slice) as integer) as slice_no,
    dimension,
    slice,
    cast(sum(n_items) as bigint) as n_items
from cell_dimensions
group by dimension_no, dimension, slice
