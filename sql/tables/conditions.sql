-- When does a conditional column apply?
-- Row: one way to meet one step: a label of a parent task, or a slice. Every step must be met.
-- .step: 1 for the parent, 2 for its parent, and so on; 0 for a slice
-- .parent_task_no: the task that is looked at
-- .parent_label_no: the label that meets the step
create table conditions (
    question_no integer, step integer, parent_task_no integer, parent_label_no integer,
    dimension varchar, slice varchar
)
