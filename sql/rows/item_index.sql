-- Which cell is each item in?
-- Row: one item.
select
    i.*,
    c.cell_no
from first_items as i
inner join cells as c on i.cell_key = c.cell_key
