-- How often did each pair of annotators give each pair of labels?
-- Row: two labels of one pair in one slice.
-- .rater_a: the annotator whose id sorts first
-- .rater_b: the other
-- .label_a: the number of the first one's label
-- .label_b: the number of the other's label
with first_ballots as (
    select v.task_no, v.combination_no, v.ballots, unnest(v.ballots) as ballot_a
    from item_votes as v
    semi join task_sizes as z on v.task_no = z.task_no and z.has_pairs
),

ballot_pairs as (
    select task_no, combination_no, ballot_a, unnest(ballots) as ballot_b
    from first_ballots
),

by_combination as (
    select task_no, combination_no, ballot_a, ballot_b, count(*) as n_items
    from ballot_pairs
    where ballot_a < ballot_b
    group by task_no, combination_no, ballot_a, ballot_b
)

select
    p.task_no, s.slice_no,
    ballot_rater(p.ballot_a) as rater_a, ballot_rater(p.ballot_b) as rater_b,
    ballot_label(p.ballot_a) as label_a, ballot_label(p.ballot_b) as label_b,
    cast(sum(p.n_items) as bigint) as n_items
from by_combination as p
inner join combination_slices as s using (combination_no)
group by p.task_no, s.slice_no, p.ballot_a, p.ballot_b
