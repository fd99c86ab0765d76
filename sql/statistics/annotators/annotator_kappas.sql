-- How well does each annotator agree with gold, and with their peers?
-- Row: one annotator and reference in one slice, over the items that the reference covers.
-- Formula: Cohen's kappa. On an item, the peers answer with their shares of the other ratings.
-- .accuracy: their agreement with the reference
-- .chance: the agreement that their own rates and the reference's would give by chance
-- .kappa: accuracy, corrected for that
-- .spread: the chance that the reference's answers to two of their items differ
-- .discord: the chance that two answers drawn from the peers on one of their items differ
select
    task, dimension, slice, annotator, reference,
    cast(sum(n_said) as bigint) as n_items,
    ratio(sum(both_sum), n_items) as accuracy,
    ratio(sum(n_said * reference_sum), power(n_items, 2)) as chance,
    chance_corrected(1 - accuracy, 1 - chance) as kappa,
    1 - ratio(sum(reference_sum * reference_sum), power(n_items, 2)) as spread,
    1 - ratio(sum(reference_squares), n_items) as discord
from annotator_counts
where reference != 'none'
group by task, dimension, slice, annotator, reference
