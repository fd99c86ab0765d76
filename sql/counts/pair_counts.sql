-- How often did each pair of annotators give each pair of labels?
-- Row: one cell of one pair's contingency table in one slice.
-- .rater_a: the annotator whose id sorts first
-- .rater_b: the other
-- .label_a: the number of the first one's label
-- .label_b: the number of the other's label
-- In order of cell, the table of counts that is being filled stays in the processor's cache.
with sorted_votes as (
    select v.task_no, v.cell_no, v.ballots
    from item_votes as v
    where
        v.task_no in (
            select z.task_no from task_sizes as z
            where z.has_pairs
        )
    order by v.cell_no
),

first_ballots as (
    select task_no, cell_no, ballots, unnest(ballots) as ballot_a
    from sorted_votes
),

paired as (
    select task_no, cell_no, ballot_a, unnest(ballots) as ballot_b
    from first_ballots
),

by_cell as (
    select
        task_no,
        cell_no,
        ballot_a,
        ballot_b,
        count(*) as n_items
    from paired
    where ballot_a < ballot_b
    group by task_no, cell_no, ballot_a, ballot_b
),

by_slice as (
    select
        p.task_no,
        s.slice_no,
        p.ballot_a,
        p.ballot_b,
        cast(sum(p.n_items) as bigint) as n_items
    from by_cell as p
    inner join cell_slices as s on p.cell_no = s.cell_no
    group by p.task_no, s.slice_no, p.ballot_a, p.ballot_b
)

select
    p.task_no,
    p.slice_no,
    ballot_rater(p.ballot_a, z.n_labels) as rater_a,
    ballot_rater(p.ballot_b, z.n_labels) as rater_b,
    ballot_label(p.ballot_a, z.n_labels) as label_a,
    ballot_label(p.ballot_b, z.n_labels) as label_b,
    p.n_items
from by_slice as p
inner join task_sizes as z on p.task_no = z.task_no
