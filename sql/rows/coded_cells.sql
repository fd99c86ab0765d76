-- What is each label cell, in numbers? Text keys are joined here, once.
-- Row: one label cell of gold, annotations or predictions.
-- Build: table
select
    c.source_no,
    row_key(c.row_no) as row_no,
    row_key(i.item_no) as item_no,
    coalesce(i.cell_no, 0) as cell_no,
    coalesce(r.rater_no, 0) as rater_no,
    s.spelling_no
from label_cells as c
inner join spellings as s
    on c.source_no = s.source_no and c.question_no = s.question_no and c.cell = s.cell
left join raters as r on c.rater = r.rater and (c.source_no >= 2) = r.is_system
left join item_index as i on c.item_id = i.item_id
where c.item_id is not null and c.rater is not null
