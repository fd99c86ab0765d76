-- How do each rater's values on an ordered scale compare with the task's own reference?
-- Row: one annotator or system in one slice. The reference is gold; without a gold file it is the
-- mean of the other ratings. Values are measured from the scale's lowest point.
-- .own_sum: the sum of the rater's values
-- .reference_sum: the sum of the reference's
-- .own_squares: the sum of the squares of the rater's values
-- .reference_squares: the sum of the squares of the reference's
-- .products: the sum of their products
select
    v.task, v.dimension, v.slice, v.rater, v.is_system, v.n_items, v.own_sum, v.reference_sum,
    v.own_squares, v.reference_squares, v.products
from value_comparisons as v
inner join tasks as t using (task)
where v.reference = if(t.has_gold, 'gold', 'peers')
