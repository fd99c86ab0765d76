-- Which slices does each combination of slice values belong to?
-- Row: one cell in one slice.
select
    c.cell_no,
    s.slice_no
from cell_dimensions as c
inner join dimensions as d on c.dimension_no = d.dimension_no
inner join slices as s on d.dimension = s.dimension and c.slice = s.slice
