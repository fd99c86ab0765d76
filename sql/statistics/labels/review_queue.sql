-- Which gold labels are most likely wrong?
-- Row: one disputed item.
-- Formula: Dawid and Skene (1979), fitted to the ratings alone.
-- Null: p_gold_wrong, on a tie without a gold file.
-- .gold: the gold label; without a gold file, the majority
-- .estimate: the most probable label
select
    d.task, d.item_id,
    if(t.has_gold, d.gold, d.majority) as gold,
    l.label as estimate,
    e.p_gold_wrong, d.majority, d.is_tie, d.votes
from label_estimates as e
inner join tasks as t using (task_no)
inner join task_labels as l on e.task_no = l.task_no and e.estimate_no = l.label_no
inner join disagreements as d on t.task = d.task and e.item_no = d.item_no
