-- What did each system predict on each item that has gold?
-- Row: one prediction. Its label is NULL if it is off the scale.
-- Build: scratch
select
    a.task_no, a.item_no, g.combination_no, a.rater_no, g.gold_no, a.label_no,
    coalesce(a.label_no = g.gold_no, false) as is_right
from answers as a
inner join item_gold as g using (task_no, item_no)
where a.role = 'predictions'
