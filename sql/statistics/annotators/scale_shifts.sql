-- On an ordered scale, does a rater run above or below the reference, and do they track it?
-- Row: one annotator or system in one slice. The reference is gold, or else the peers' mean.
-- Null: as in scale_comparisons, which has the formulas.
-- .shift: the mean of the rater's value less the reference's
-- .rmse: the root of the mean squared difference
-- .standard_shift: shift over the reference's standard deviation in the whole task
-- .correlation: Pearson's r with the reference
select c.* exclude (reference, variation)
from scale_comparisons as c
inner join tasks as t using (task)
where c.reference = if(t.has_gold, 'gold', 'peers')
