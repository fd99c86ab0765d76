-- Which label got the most votes in each vote pattern?
-- Row: one pattern, which stands for all the items that have the same number of votes for each
-- label.
-- Build: stored
-- Needs: rows
-- .majority_no: that label; NULL on a tie
-- .n_top_votes: the votes it got
with leading_labels as (
    select * from pattern_votes
    qualify n_votes = max(n_votes) over (partition by task_no, pattern_no)
)

select
    task_no, pattern_no,
    case when count(*) = 1 then min(label_no) end as majority_no,
    max(n_votes) as n_top_votes
from leading_labels
group by task_no, pattern_no
