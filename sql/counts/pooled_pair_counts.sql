-- How often was each pair of labels given, over all pairs of annotators?
-- Row: two labels in one slice, with the lower annotator id on side a.
-- .label_a: the number of the label on side a
-- .label_b: the number of the label on side b
select
    task_no, slice_no, label_a, label_b,
    cast(sum(n_items) as bigint) as n_pairs
from pair_counts
group by task_no, slice_no, label_a, label_b
