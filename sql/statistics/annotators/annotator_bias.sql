-- Does an annotator give a label more often than gold does on the same items?
-- Row: one annotator and label in one slice. Without a gold file the reference is their peers,
-- never a majority that they are part of.
-- .gold_rate: the reference's rate on the same items
-- .bias: annotator_rate less gold_rate
-- .verdict: as in annotator_comparisons
select
    c.task, c.dimension, c.slice, c.annotator, c.label, c.n_items, c.annotator_rate,
    c.reference_rate as gold_rate,
    c.bias, c.se, c.ci_low, c.ci_high, c.reference, c.verdict
from annotator_comparisons as c
inner join tasks as t using (task)
where c.reference = if(t.has_gold, 'gold', 'peers')
