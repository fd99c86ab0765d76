-- How does each annotator answer each true class?
-- Row: one annotator, true label and answer.
-- Formula: Dawid and Skene (1979).
-- .true_label: the item's true label under the model
select
    t.task,
    r.rater as annotator,
    t.label as true_label,
    l.label, e.probability
from confusion_estimates as e
inner join raters as r using (rater_no)
inner join task_labels as t on e.task_no = t.task_no and e.true_no = t.label_no
inner join task_labels as l on e.task_no = l.task_no and e.label_no = l.label_no
