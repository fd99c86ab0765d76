-- Which label does the Dawid-Skene model give each disputed item?
-- Row: one item on which the annotators and gold are not all agreed.
-- Needs: dawid_skene
-- .estimate_no: the most probable label
create table label_estimates (
    task_no integer, item_no bigint, estimate_no integer, p_gold_wrong double
)
