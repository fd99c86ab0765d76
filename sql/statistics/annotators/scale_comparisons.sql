-- On an ordered scale, how far is a rater from gold and from their peers, and do they track them?
-- Row: one annotator or system and reference in one slice.
-- Formula: the mean paired difference, with a t interval. Ordinal labels count by their place.
-- Null: the interval for one item; standard_shift and correlation if the values do not vary.
-- .shift: the mean of the rater's value less the reference's
-- .rmse: the root of the mean squared difference
-- .standard_shift: shift over the reference's standard deviation in the whole task
-- .correlation: Pearson's r with the reference
-- .variation: the reference's variance on the rater's items, as a share of that in the whole task
with spreads as (
    select
        *,
        ratio(own_sum - reference_sum, n_items) as shift,
        greatest(ratio(own_squares - 2 * products + reference_squares, n_items), 0) as mean_square,
        own_squares - own_sum * own_sum / n_items as own_spread,
        reference_squares - reference_sum * reference_sum / n_items as reference_spread
    from value_comparisons
),

whole_tasks as (
    select
        task, reference,
        sum(reference_squares) / sum(n_items) - power(sum(reference_sum) / sum(n_items), 2)
            as variance
    from value_comparisons
    where dimension = 'all'
    group by task, reference
    having variance > 1e-12 * sum(reference_squares) / sum(n_items)
)

select
    task, dimension, slice, rater, is_system, n_items, shift,
    sqrt(ratio(greatest(mean_square - shift * shift, 0), n_items - 1)) as se,
    shift - t95(n_items - 1) * se as ci_low,
    shift + t95(n_items - 1) * se as ci_high,
    sqrt(mean_square) as rmse,
    shift / sqrt(variance) as standard_shift,
    case
        when reference_spread > 1e-12 * reference_squares and own_spread > 1e-12 * own_squares
            then
                (products - own_sum * reference_sum / n_items) / sqrt(own_spread * reference_spread)
    end as correlation,
    reference,
    reference_spread / n_items / variance as variation
from spreads
left join whole_tasks using (task, reference)
