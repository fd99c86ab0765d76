-- Which combinations of slice values occur? Rows are counted by combination first, and those few
-- counts are then added up for every slice.
-- Row: one combination.
-- Build: scratch
select slice_values, cast(row_number() over (order by slice_values) as integer) as combination_no
from item_rows
group by slice_values
