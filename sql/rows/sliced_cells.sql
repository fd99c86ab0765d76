-- What are the names of each cell's slices?
-- Row: one cell in one slice.
select
    c.cell_no,
    s.slice_no,
    s.dimension,
    s.slice
from cell_slices as c
inner join slices as s on c.slice_no = s.slice_no
