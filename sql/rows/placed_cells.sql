-- Which item does each label cell belong to?
-- Row: one label cell.
select source_no, row_no, item_no, cell_no, rater_no, spelling_no
from coded_cells
where item_no is not null
union all
select c.source_no, c.row_no, i.item_no, c.cell_no, c.rater_no, c.spelling_no
from coded_cells as c
inner join orphan_rows as o on c.source_no = o.source_no and c.row_no = o.row_no
inner join orphan_items as i on o.item_id = i.item_id
where c.item_no is null
