-- Which combinations of slice values occur? Rows are counted once per cell, then per slice.
-- Row: one combination.
-- Build: table
select
    cell_key,
    cast(row_number() over (order by cell_key) as integer) as cell_no,
    count(*) as n_items
from first_items
group by cell_key
