-- Gold seldom overrules the annotators' majority.
-- Severity: warning
-- Expect: <= max_overruled
-- See: report adjudication
-- Rank: 58
-- Applies: exists (from adjudication join tasks using (task), settings
--   where n_majorities >= min_items and (scale = 'nominal' or positive is not null))
-- Skipped: no nominal or binary task has min_items items with both a gold label and a majority
select
    a.task as key,
    a.overruled_rate as value,
    (
        select list(k.item_id)
        from item_votes as v
        inner join vote_patterns as p on v.task_no = p.task_no and v.pattern_no = p.pattern_no
        inner join item_keys as k on v.item_no = k.item_no
        where
            v.task_no = t.task_no and p.majority_no != v.gold_no
            and a.overruled_rate > s.max_overruled
    ) as subjects,
    concat('a share of at most ', fixed(s.max_overruled)) as expected,
    fixed(a.overruled_rate) as found,
    format(
        'Gold overrules the majority on {:,} of {} for {}.',
        a.n_overruled,
        counted(a.n_majorities, 'item'),
        a.task
    ) as message
from adjudication as a
inner join tasks as t using (task)
cross join settings as s
where
    a.dimension = 'all' and a.n_majorities >= s.min_items and t.is_primary
    and (t.scale = 'nominal' or t.positive is not null)
order by value desc, key asc
