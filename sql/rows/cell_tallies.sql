-- Who wrote what in each label column? One scan finds all raters and all spellings.
-- Row: one rater and one distinct cell of one column.
-- Build: table
select
    source_no,
    question_no,
    rater,
    cell
from label_cells
group by source_no, question_no, rater, cell
