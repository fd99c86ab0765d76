-- Which thresholds and design declarations apply?
-- Row: the release. Each column is the manifest key of that name.
-- .max_bias: the largest acceptable gap between an annotator's rate and the reference
-- .max_shift: the same on an ordered scale, in standard deviations
-- .min_alpha: the lowest acceptable Krippendorff's alpha
-- .max_kappa_gap: the largest acceptable excess of AC1 over kappa
-- .min_items: the fewest items on which a person or pair is judged
-- .min_positives: the fewest positives on which a slice can be scored
-- .min_floor_margin: how far a score must be above its floor
-- .min_shortcut_margin: how far a shortcut must be above the floor, held out
-- .max_shortcut_p: the largest corrected p-value at which a shortcut is flagged
-- .min_similarity: the overlap from which two texts are near duplicates
-- .max_overruled: the largest acceptable share of majorities that gold overrules
-- .max_annotator_pairs: the number of annotator pairs that is always tabulated
-- .repeated_ratings: whether annotators rated items twice on purpose
-- .partial_gold: whether gold covers only some annotated items on purpose
-- .shared_texts: whether all items may share texts on purpose
create table settings (
    max_bias double, max_shift double,
    min_alpha double, max_kappa_gap double, min_items integer,
    min_positives integer, min_floor_margin double, min_shortcut_margin double,
    max_shortcut_p double, min_similarity double, max_overruled double,
    max_annotator_pairs bigint, repeated_ratings boolean, partial_gold boolean,
    shared_texts boolean
)
