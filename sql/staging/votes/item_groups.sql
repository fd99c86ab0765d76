-- How many items are alike in slices, gold label and vote pattern?
-- Row: one such group.
-- Build: scratch
select task_no, combination_no, gold_no, pattern_no, n_ratings, count(*) as n_items
from item_votes
group by task_no, combination_no, gold_no, pattern_no, n_ratings
