-- How often did each annotator give each label on each kind of item, in each slice?
-- Row: one such group, for tasks with labels to count and annotators with ids.
select
    g.task_no,
    s.slice_no,
    g.rater_no,
    g.label_no,
    g.gold_no,
    g.profile_no,
    g.n_ratings
from rating_groups as g
inner join tasks as t on g.task_no = t.task_no
inner join cell_slices as s on g.cell_no = s.cell_no
where g.rater_no > 0 and not t.is_continuous
