-- Gold seldom overrules the annotators' majority.
-- Severity: warning
-- Expect: <= max_overruled
-- See: report adjudication
-- Rank: 58
-- Applies: exists (from adjudication, settings where n_majorities >= min_items)
-- Skipped: fewer than min_items items have both a gold label and a majority
select
    a.task as key,
    a.overruled_rate as value,
    concat('a share of at most ', fixed(s.max_overruled)) as expected,
    fixed(a.overruled_rate) as found,
    format(
        'Gold overrules the majority on {:,} of {} for {}.',
        a.n_overruled,
        counted(a.n_majorities, 'item'),
        a.task
    ) as message
from adjudication as a
inner join tasks as t on a.task = t.task
cross join settings as s
where a.dimension = 'all' and a.n_majorities >= s.min_items and t.is_primary and not t.is_continuous
order by value desc, key asc
