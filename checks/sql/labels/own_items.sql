-- Nobody rated an item that they wrote.
-- Severity: warning
-- Expect: <= 0
-- See: sql "from own_ratings"
-- Rank: 37
-- Applies: exists (from own_ratings)
-- Skipped: it needs annotator ids, and the column `author` under [design]
select
    o.task as key,
    sum(o.n_own) as value,
    list(o.annotator) filter (where o.n_own > 0) as subjects,
    'no ratings by an item''s author' as expected,
    counted(value, 'rating') as found,
    format(
        '{} rated items that they wrote: {} of {} on {}, which are no independent check.',
        counted(count(*) filter (where o.n_own > 0), 'annotator'),
        format('{:,}', cast(value as bigint)),
        counted(sum(o.n_ratings), 'rating'), o.task
    ) as message,
    if(value >= sum(o.n_ratings) / 100, 'warning', 'info') as severity
from own_ratings as o
inner join tasks as t using (task)
where t.task_no = 0
group by o.task
