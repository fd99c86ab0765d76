-- What is the contingency table of each pair of annotators?
-- Row: one cell that is not zero, in one slice.
-- .rater_a: the number of the annotator whose id sorts first
-- .rater_b: the number of the other
-- .label_a: the number of the first one's label
-- .label_b: the number of the other's label
select
    s.dimension,
    p.*
from pair_counts as p
inner join slices as s on p.slice_no = s.slice_no
