-- Which ratings do the statistics use?
-- Row: one annotator's first rating on the scale, for one item and task.
-- Null: the annotator, if the release has no ids.
with cast_ballots as (
    select task_no, item_no, unnest(ballots) as ballot
    from item_votes
)

select
    l.task, k.item_id,
    r.rater as annotator,
    l.label
from cast_ballots as b
inner join item_keys as k using (item_no)
inner join task_labels as l on b.task_no = l.task_no and ballot_label(b.ballot) = l.label_no
left join raters as r on ballot_rater(b.ballot) = r.rater_no
