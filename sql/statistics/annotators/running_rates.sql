-- How did each annotator's positive rate move as they worked?
-- Row: one point in one annotator's work. It needs a declared order column.
-- .annotator_rate: their positive rate so far
-- .reference_rate: gold's, or their peers', on those items
-- .bias: the gap between the two, on the items that the reference covers
select
    t.task,
    r.rater as annotator,
    c.position, k.item_id,
    ratio(c.n_positive, c.position) as annotator_rate,
    ratio(c.reference_sum, c.n_compared) as reference_rate,
    ratio(c.gap_sum, c.n_compared) as bias
from running_counts as c
inner join tasks as t using (task_no)
inner join raters as r using (rater_no)
inner join item_keys as k using (item_no)
