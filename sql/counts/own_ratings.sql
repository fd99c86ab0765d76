-- How often did annotators rate items that they wrote?
-- Row: one annotator on one task, over the items that have an author.
-- .n_own: ratings of their own items
-- .n_own_as_gold: those that equal gold
with authored as (
    select v.task_no, v.gold_no, a.author, unnest(v.ballots) as ballot
    from item_authors as a
    inner join item_votes as v using (item_no)
    where a.author is not null
),

signed_ratings as (
    select
        b.task_no, r.rater,
        label_key(r.rater) = label_key(b.author) as is_own,
        ballot_label(b.ballot) = b.gold_no as is_gold
    from authored as b
    inner join raters as r on ballot_rater(b.ballot) = r.rater_no
)

select
    t.task,
    s.rater as annotator,
    count(*) as n_ratings,
    count(*) filter (where s.is_own) as n_own,
    count(*) filter (where s.is_own and s.is_gold) as n_own_as_gold
from signed_ratings as s
inner join tasks as t using (task_no)
group by t.task, s.rater
