-- How many ratings are alike in annotator, label and kind of item?
-- Row: one such group.
-- Build: table
with cast_ballots as (
    select task_no, cell_no, gold_no, profile_no, unnest(ballots) as ballot
    from item_votes
),

counted as (
    select
        task_no,
        cell_no,
        gold_no,
        profile_no,
        ballot,
        count(*) as n_ratings
    from cast_ballots
    group by task_no, cell_no, gold_no, profile_no, ballot
)

select
    c.task_no,
    c.cell_no,
    c.gold_no,
    c.profile_no,
    ballot_rater(c.ballot, z.n_labels) as rater_no,
    ballot_label(c.ballot, z.n_labels) as label_no,
    c.n_ratings
from counted as c
inner join task_sizes as z on c.task_no = z.task_no
