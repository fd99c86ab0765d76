-- What are the vote counts of each profile?
-- Row: one label that got a vote in one profile.
with sizes as (
    select
        task_no,
        profile_no,
        max(n_ratings) as n_ratings,
        sum(n_items) as n_items
    from item_groups
    group by task_no, profile_no
)

select
    g.task_no,
    g.profile_no,
    g.label_no,
    cast(round(sum(g.n_ratings) / max(s.n_items)) as bigint) as n_votes,
    max(s.n_ratings) as n_ratings
from rating_groups as g
inner join sizes as s on g.task_no = s.task_no and g.profile_no = s.profile_no
group by g.task_no, g.profile_no, g.label_no
