-- Which item does each label cell belong to, orphans included?
-- Row: one label cell.
select source_no, row_no, item_no, combination_no, rater_no, cell_no
from coded_cells
where item_no is not null
union all
select c.source_no, c.row_no, o.item_no, o.combination_no, c.rater_no, c.cell_no
from coded_cells as c
inner join unmatched_rows as o using (source_no, row_no)
where c.item_no is null and o.item_no is not null
