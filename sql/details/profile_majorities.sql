-- Which label got the most votes in each profile?
-- Row: one profile.
-- .majority_no: that label; NULL on a tie
-- .n_top_votes: the votes it got
with tops as (
    select
        task_no,
        profile_no,
        max(n_votes) as n_top_votes
    from profile_votes
    group by task_no, profile_no
)

select
    v.task_no,
    v.profile_no,
    case when count(*) = 1 then min(v.label_no) end as majority_no,
    max(v.n_votes) as n_top_votes
from profile_votes as v
inner join tops as t
    on v.task_no = t.task_no and v.profile_no = t.profile_no and v.n_votes = t.n_top_votes
group by v.task_no, v.profile_no
