-- What is each item's gold label? Without a gold file it is the majority, and a tie has none. On an
-- ordered scale of over two points it is the median, or the lower of the two middle ratings.
-- Row: one item and task with a gold label. Continuous tasks have no classes to count, so no rows.
with running_votes as (
    select
        v.task_no, v.pattern_no, v.label_no, v.n_ratings,
        sum(v.n_votes) over (partition by v.task_no, v.pattern_no order by v.label_no) as n_so_far
    from pattern_votes as v
    inner join tasks as t using (task_no)
    where not t.has_gold and not t.is_continuous and t.scale != 'nominal' and t.positive is null
),

stand_ins as (
    select m.task_no, m.pattern_no, m.majority_no as gold_no
    from vote_patterns as m
    inner join tasks as t using (task_no)
    where
        not t.has_gold and (t.scale = 'nominal' or t.positive is not null)
        and m.majority_no is not null
    union all
    select task_no, pattern_no, min(label_no) as gold_no
    from running_votes
    where 2 * n_so_far >= n_ratings
    group by task_no, pattern_no
)

select v.task_no, v.item_no, v.combination_no, v.gold_no
from item_votes as v
inner join tasks as t using (task_no)
where v.gold_no is not null and not t.is_continuous
union all
select v.task_no, v.item_no, v.combination_no, s.gold_no
from item_votes as v
inner join stand_ins as s using (task_no, pattern_no)
