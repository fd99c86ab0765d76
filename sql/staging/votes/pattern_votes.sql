-- How many votes does each label have in each vote pattern?
-- Row: one label that got a vote in one pattern. Any item of the pattern gives its counts.
-- Build: stored
-- Needs: rows
with examples as (
    select task_no, pattern_no, max(n_ratings) as n_ratings, any_value(ballots) as ballots
    from item_votes
    group by task_no, pattern_no
)

select task_no, pattern_no, ballot_label(ballot) as label_no, count(*) as n_votes, n_ratings
from (select task_no, pattern_no, n_ratings, unnest(ballots) as ballot from examples) as votes
group by all
