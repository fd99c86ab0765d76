-- How many items are alike in cell, gold label and vote counts?
-- Row: one such group.
-- Build: table
select
    task_no,
    cell_no,
    gold_no,
    profile_no,
    n_ratings,
    count(*) as n_items
from item_votes
group by task_no, cell_no, gold_no, profile_no, n_ratings
