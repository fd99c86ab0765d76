-- How many ratings are alike in annotator and label, on items that are alike as in item_groups?
-- Row: one such group.
-- Build: scratch
with cast_ballots as (
    select task_no, combination_no, gold_no, pattern_no, unnest(ballots) as ballot
    from item_votes
)

select
    task_no, combination_no, gold_no, pattern_no,
    ballot_rater(ballot) as rater_no, ballot_label(ballot) as label_no, count(*) as n_ratings
from cast_ballots
group by task_no, combination_no, gold_no, pattern_no, ballot
