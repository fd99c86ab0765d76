-- How often did each of a pair of annotators give each label, on the items that they share?
-- Row: one label of one pair in one slice.
-- .rater_a: the number of the annotator whose id sorts first
-- .rater_b: the number of the other
-- .n_a: items on which the first gave the label
-- .n_b: items on which the other did
-- .n_same: items on which both did
with sides as (
    select
        dimension, task_no, slice_no, rater_a, rater_b,
        label_a as label_no,
        n_items as n_a,
        0 as n_b,
        if(label_a = label_b, n_items, 0) as n_same
    from pair_cells
    union all
    select
        dimension, task_no, slice_no, rater_a, rater_b,
        label_b as label_no,
        0 as n_a,
        n_items as n_b,
        0 as n_same
    from pair_cells
)

select
    dimension, task_no, slice_no, rater_a, rater_b, label_no,
    sum(cast(n_a as double)) as n_a,
    sum(cast(n_b as double)) as n_b,
    sum(cast(n_same as double)) as n_same
from sides
group by dimension, task_no, slice_no, rater_a, rater_b, label_no
