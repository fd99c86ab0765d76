-- When one annotator gives a label, how often does another give it too?
-- Row: one label in one slice. On a binary task these are positive and negative agreement.
-- Null: if the label is on no item with two ratings.
-- .n_pairs: ordered pairs of ratings on one item whose first is this label
-- .specific_agreement: the share of those whose second is too
select
    l.task, s.dimension, s.slice, l.label, v.n_pairs,
    ratio(v.n_agreeing_pairs, v.n_pairs) as specific_agreement
from label_vote_counts as v
inner join slices as s using (slice_no)
inner join task_labels as l using (task_no, label_no)
