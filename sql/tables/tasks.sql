-- Which tasks are audited?
-- Row: one task. Each category of a multi-valued column is a binary task named column:value.
-- .category: the value that this task stands for, in a multi-valued column
-- .has_gold: whether gold is given; if not, it is the majority vote, or an ordered median
-- .is_continuous: whether ratings are numbers with no declared scale points
-- .is_primary: whether it is neither a category nor conditional
create table tasks (
    task_no integer, task varchar, question_no integer, root_task_no integer, category varchar,
    scale varchar, positive varchar, has_gold boolean, is_continuous boolean, is_primary boolean
)
