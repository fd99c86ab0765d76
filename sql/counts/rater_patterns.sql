-- How often did each annotator give each label on each kind of item, in each slice?
-- Row: one such group, for tasks with labels to count and annotators with ids.
-- Build: view
select g.task_no, s.slice_no, g.rater_no, g.label_no, g.gold_no, g.pattern_no, g.n_ratings
from rating_groups as g
inner join tasks as t using (task_no)
inner join combination_slices as s using (combination_no)
where g.rater_no != nobody() and not t.is_continuous
