-- Without a gold file, every item has a majority.
-- Severity: info
-- Expect: <= 0
-- See: report disagreements
-- Rank: 79
-- Minor: tied votes, which gold-based figures leave out
-- Applies: exists (from tasks
--   where is_primary and not has_gold and (scale = 'nominal' or positive is not null))
-- Skipped: gold is given, or the scale is ordered and has a median
select
    a.task as key,
    a.n_ties as value,
    (
        select list(k.item_id)
        from item_votes as v
        inner join vote_patterns as p on v.task_no = p.task_no and v.pattern_no = p.pattern_no
        inner join item_keys as k on v.item_no = k.item_no
        where v.task_no = t.task_no and p.majority_no is null and v.n_ratings > 0
    ) as subjects,
    'no ties' as expected,
    counted(a.n_ties, 'tie') as found,
    format(
        'The vote on {} is tied for {}, which gold-based figures leave out.',
        a.task,
        counted(a.n_ties, 'item')
    ) as message
from adjudication as a
inner join tasks as t using (task)
where
    a.dimension = 'all'
    and t.is_primary
    and t.category is null
    and not t.has_gold
    and (t.scale = 'nominal' or t.positive is not null)
order by value desc, key asc
