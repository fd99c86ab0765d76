-- How often did each annotator give each label against each gold label?
-- Row: one such pair of labels in one slice; gold is NULL where the gold file has none.
-- Build: scratch
select
    task_no, slice_no, rater_no, gold_no, label_no,
    cast(sum(n_ratings) as bigint) as n_items
from rater_patterns
group by task_no, slice_no, rater_no, gold_no, label_no
