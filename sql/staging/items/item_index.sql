-- Which row stands for each item, and which combination of slice values does it have?
-- Row: one item, from the first row that has its id.
select i.*, c.combination_no
from item_rows as i
inner join slice_combinations as c using (slice_values)
anti join alike_items as a on i.item_no = a.item_no and a.fault != 'alike_id'
where i.item_id is not null
