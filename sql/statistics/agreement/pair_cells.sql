-- What is the contingency table of each pair of annotators?
-- Row: two labels that the pair gave to some item, in one slice.
-- .rater_a: the number of the annotator whose id sorts first
-- .rater_b: the number of the other
-- .label_a: the number of the first one's label
-- .label_b: the number of the other's label
select s.dimension, p.*
from pair_counts as p
inner join slices as s using (slice_no)
