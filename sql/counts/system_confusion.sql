-- What is each system's confusion matrix?
-- Row: one gold and predicted label that occur together, in one slice.
-- .predicted: the system's label; NULL for an answer off the scale, which counts as wrong
with by_combination as (
    select task_no, combination_no, rater_no, gold_no, label_no, count(*) as n_items
    from scored_predictions
    group by task_no, combination_no, rater_no, gold_no, label_no
)

select
    g.task, s.dimension, s.slice,
    r.rater as system,
    g.label as gold,
    p.label as predicted,
    cast(sum(c.n_items) as bigint) as n_items
from by_combination as c
inner join combination_slices as s using (combination_no)
inner join raters as r using (rater_no)
inner join task_labels as g on c.task_no = g.task_no and c.gold_no = g.label_no
left join task_labels as p on c.task_no = p.task_no and c.label_no = p.label_no
group by g.task, s.dimension, s.slice, r.rater, g.label, p.label
