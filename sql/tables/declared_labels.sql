-- Which labels does the manifest give each task?
-- Row: one label of one task.
create table declared_labels (task_no integer, label_no integer, label varchar)
