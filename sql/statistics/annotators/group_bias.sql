-- Do groups of annotators differ in how often they give a label?
-- Row: one group and label in one slice, pooling its members' ratings.
-- .n_annotators: members of the group
-- .gold_rate: the reference's rate on the same items
-- .bias: annotator_rate less gold_rate
-- .is_meant_to_differ: whether the study expects these groups to differ
select
    b.task, b.dimension, b.slice, a.attribute, a.group_name, b.label,
    count(*) as n_annotators,
    cast(sum(b.n_items) as bigint) as n_ratings,
    mean_by(b.annotator_rate, b.n_items) as annotator_rate,
    mean_by(b.gold_rate, b.n_items) as gold_rate,
    mean_by(b.bias, b.n_items) as bias,
    bool_or(a.is_meant_to_differ) as is_meant_to_differ
from annotator_bias as b
inner join annotator_attributes as a using (annotator)
group by b.task, b.dimension, b.slice, a.attribute, a.group_name, b.label
