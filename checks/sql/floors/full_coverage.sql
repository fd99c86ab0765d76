-- Each system answered every item that has a gold label, in the splits that it was run on.
-- Severity: warning
-- Expect: >= 1
-- See: report scores
-- Rank: 26
-- Applies: exists (from raters where is_system)
-- Skipped: there are no predictions
select
    concat(s.task, '/', s.system) as key,
    s.coverage as value,
    'all items' as expected,
    counted(s.n_items, 'item') as found,
    format(
        '{} answered {} on {} ({:.1f}%{}), so it is held to their floor and is not ranked.',
        s.system, counted(s.n_items, 'item'), s.task, 100 * s.coverage,
        coalesce(' of those in ' || s.scored_on, '')
    ) as message
from system_coverage as s
inner join tasks as t using (task)
where t.is_primary
union all
select
    r.rater as key,
    0 as value,
    'all items' as expected,
    'none' as found,
    format('{} answered no item that has a gold label.', r.rater) as message
from raters as r
where
    r.is_system and r.rater not in (select c.system from system_confusion as c)
    and r.rater not in (select v.rater from value_sums as v)
order by value, key
