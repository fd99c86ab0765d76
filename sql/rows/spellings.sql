-- Which distinct cells does each label column hold? They are decoded once, not on every row.
-- Row: one distinct cell of one column of one source.
-- Build: table
select
    source_no,
    question_no,
    cell,
    cast(row_number() over (order by source_no, question_no, cell) as integer) as spelling_no
from cell_tallies
group by source_no, question_no, cell
