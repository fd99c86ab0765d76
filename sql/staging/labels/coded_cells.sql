-- What is each label cell, in numbers? Text keys are joined here, once.
-- Row: one label cell that has its keys. item_no is NULL if no item has that very id.
-- Build: scratch
select
    c.source_no,
    row_key(c.row_no) as row_no,
    row_key(i.item_no) as item_no,
    coalesce(i.combination_no, no_combination()) as combination_no,
    coalesce(r.rater_no, nobody()) as rater_no,
    d.cell_no
from label_cells as c
inner join distinct_label_cells as d using (source_no, question_no, cell)
left join rater_spellings as r on c.rater = r.written and c.role = r.role
left join item_index as i using (item_id)
where c.item_id is not null and c.rater is not null
