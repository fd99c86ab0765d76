-- Which slices does each combination of slice values belong to?
-- Row: one cell in one slice.
select
    c.cell_no,
    s.slice_no
from cell_dimensions as c
inner join slices as s on c.dimension = s.dimension and c.slice = s.slice
