-- Which thresholds and design declarations apply?
-- Row: the release. Each column is the manifest key of that name, or else its default.
-- .max_bias: the largest acceptable gap between an annotator's rate and the reference
-- .max_shift: the same on an ordered scale, in standard deviations
-- .min_alpha: the lowest acceptable Krippendorff's alpha
-- .max_kappa_gap: the largest acceptable excess of AC1 over kappa
-- .min_items: the fewest items on which a person or pair is judged
-- .min_positives: the fewest positives on which a slice can be scored
-- .min_floor_margin: how far a score must be above its floor
-- .min_shortcut_margin: how far a shortcut must be above chance in held-out balanced accuracy
-- .max_shortcut_p: the largest corrected p-value at which a shortcut is flagged
-- .min_similarity: the overlap from which two texts are near duplicates
-- .max_overruled: the largest acceptable share of majorities that gold overrules
-- .max_annotator_pairs: the number of annotator pairs that is always tabulated
-- .repeated_ratings: whether annotators rated items twice on purpose
-- .partial_gold: whether gold covers only some annotated items on purpose
-- .shared_texts: whether all items may share texts on purpose
select
    coalesce(max(value) filter (where name = 'max_bias'), 0.10) as max_bias,
    coalesce(max(value) filter (where name = 'max_shift'), 0.25) as max_shift,
    coalesce(max(value) filter (where name = 'min_alpha'), 0.667) as min_alpha,
    coalesce(max(value) filter (where name = 'max_kappa_gap'), 0.30) as max_kappa_gap,
    cast(coalesce(max(value) filter (where name = 'min_items'), 20) as integer) as min_items,
    cast(coalesce(max(value) filter (where name = 'min_positives'), 10) as integer)
        as min_positives,
    coalesce(max(value) filter (where name = 'min_floor_margin'), 0) as min_floor_margin,
    coalesce(max(value) filter (where name = 'min_shortcut_margin'), 0.05) as min_shortcut_margin,
    coalesce(max(value) filter (where name = 'max_shortcut_p'), 0.02) as max_shortcut_p,
    coalesce(max(value) filter (where name = 'min_similarity'), 0.5) as min_similarity,
    coalesce(max(value) filter (where name = 'max_overruled'), 0.10) as max_overruled,
    cast(coalesce(max(value) filter (where name = 'max_annotator_pairs'), 5000000) as bigint)
        as max_annotator_pairs,
    coalesce(max(value) filter (where name = 'repeated_ratings'), 0) = 1 as repeated_ratings,
    coalesce(max(value) filter (where name = 'partial_gold'), 0) = 1 as partial_gold,
    coalesce(max(value) filter (where name = 'shared_texts'), 0) = 1 as shared_texts
from declared_settings
