-- How many positives had each annotator given at each point of their work?
-- Row: one point. Past 200 items, about 200 evenly spaced points are kept.
-- Needs: rows
-- .n_positive: positives given so far
-- .n_compared: items so far that have a reference
-- .reference_sum: the reference's positives on those
-- .gap_sum: the annotator's positives on those, less the reference's
select task_no, rater_no, item_no, position, n_positive, n_compared, reference_sum, gap_sum
from rating_sequence
where position % cast(ceil(n_items / 200) as bigint) = 0 or position = n_items
