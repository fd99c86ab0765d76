-- How much of the vote did each label get?
-- Row: one label that got a vote in one slice.
-- .share_sum: the sum over items of the label's share of the item's ratings
-- .n_pairable: its votes on items with at least two ratings
-- .n_pairs: ordered pairs of ratings on one item whose first is this label
-- .n_agreeing_pairs: those whose second is too
select
    p.task_no, p.slice_no, v.label_no,
    sum(p.n_items * ratio(v.n_votes, v.n_ratings)) as share_sum,
    cast(sum(case when v.n_ratings > 1 then p.n_items * v.n_votes else 0 end) as bigint)
        as n_pairable,
    cast(sum(p.n_items * v.n_votes * (v.n_ratings - 1)) as bigint) as n_pairs,
    cast(sum(p.n_items * v.n_votes * (v.n_votes - 1)) as bigint) as n_agreeing_pairs
from pattern_counts as p
inner join pattern_votes as v using (task_no, pattern_no)
group by p.task_no, p.slice_no, v.label_no
