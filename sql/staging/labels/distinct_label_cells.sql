-- Which distinct cells does each label column hold? They are decoded once, not on every row.
-- Row: one distinct cell of one column of one source.
-- Build: scratch
select
    source_no, role, question_no, cell, count(*) as n_cells,
    cast(row_number() over (order by source_no, question_no, cell) as integer) as cell_no
from label_cells
group by source_no, role, question_no, cell
