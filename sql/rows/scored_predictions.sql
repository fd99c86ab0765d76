-- What did each system predict on each item that has gold?
-- Row: one prediction. Label -1 is an answer off the scale.
-- Build: table
select
    a.task_no,
    a.item_no,
    g.cell_no,
    a.rater_no,
    g.gold_no,
    a.label_no
from answers as a
inner join item_gold as g on a.task_no = g.task_no and a.item_no = g.item_no
where a.source_no >= 2
