-- What is each item's gold label? Without a gold file it is the majority, and a tie has none.
-- Row: one item and task with a gold label. Continuous tasks have no classes to count, so no rows.
select v.task_no, v.item_no, v.combination_no, v.gold_no
from item_votes as v
inner join tasks as t using (task_no)
where v.gold_no is not null and not t.is_continuous
union all
select v.task_no, v.item_no, v.combination_no, m.majority_no as gold_no
from item_votes as v
inner join tasks as t using (task_no)
inner join vote_patterns as m on v.task_no = m.task_no and v.pattern_no = m.pattern_no
where not t.has_gold and not t.is_continuous and m.majority_no is not null
