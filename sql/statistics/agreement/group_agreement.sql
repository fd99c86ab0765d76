-- Do annotators agree more within their group than across groups?
-- Row: one pair of groups in one slice, with means over pairs of annotators weighted by items.
-- .group_a: the group whose name sorts first
-- .group_b: the other, or the same
-- .n_pairs: pairs of annotators
-- .observed: mean observed agreement
-- .cohen_kappa: mean Cohen's kappa
-- .gwet_ac1: mean AC1
select
    p.task, p.dimension, p.slice, a.attribute,
    least(a.group_name, b.group_name) as group_a,
    greatest(a.group_name, b.group_name) as group_b,
    count(*) as n_pairs,
    cast(sum(p.n_items) as bigint) as n_items,
    mean_by(p.observed, p.n_items) as observed,
    mean_by(p.cohen_kappa, p.n_items) as cohen_kappa,
    mean_by(p.gwet_ac1, p.n_items) as gwet_ac1
from pair_agreement as p
inner join annotator_attributes as a on p.annotator_a = a.annotator
inner join annotator_attributes as b on p.annotator_b = b.annotator and a.attribute = b.attribute
group by all
