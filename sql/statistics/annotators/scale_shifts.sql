-- On an ordered scale, does a rater run above or below the reference, and do they track it?
-- Row: one annotator or system in one slice. The reference is gold, or else the peers' mean.
-- Formula: the mean paired difference, with a t interval. Ordinal labels count by their place.
-- Null: the interval for one item; the last two columns if the values do not vary.
-- .shift: the mean of the rater's value less the reference's
-- .rmse: the root of the mean squared difference
-- .standard_shift: shift over the reference's standard deviation
-- .correlation: Pearson's r with the reference
with spreads as (
    select
        *,
        ratio(own_sum - reference_sum, n_items) as shift,
        greatest(ratio(own_squares - 2 * products + reference_squares, n_items), 0) as mean_square,
        own_squares - own_sum * own_sum / n_items as own_spread,
        reference_squares - reference_sum * reference_sum / n_items as reference_spread
    from value_sums
)

select
    task, dimension, slice, rater, is_system, n_items, shift,
    sqrt(ratio(greatest(mean_square - shift * shift, 0), n_items - 1)) as se,
    shift - t95(n_items - 1) * se as ci_low,
    shift + t95(n_items - 1) * se as ci_high,
    sqrt(mean_square) as rmse,
    case
        when reference_spread > 1e-12 * reference_squares
            then shift / sqrt(reference_spread / n_items)
    end as standard_shift,
    case
        when standard_shift is not null and own_spread > 1e-12 * own_squares
            then
                (products - own_sum * reference_sum / n_items) / sqrt(own_spread * reference_spread)
    end as correlation
from spreads
