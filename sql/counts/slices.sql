-- Which slices are there, and how large is each?
-- Row: one slice. The whole release is dimension 'all', slice 'all'.
-- .n_items: items in the item file, with or without a gold label
select
    cast(row_number() over (order by c.dimension_no, c.slice) as integer) as slice_no,
    d.dimension,
    c.slice,
    cast(sum(c.n_items) as bigint) as n_items
from cell_dimensions as c
inner join dimensions as d on c.dimension_no = d.dimension_no
group by c.dimension_no, d.dimension, c.slice
