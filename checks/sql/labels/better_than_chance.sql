-- Every annotator agrees with the reference more than chance would.
-- Severity: warning
-- Expect: <= 0
-- See: report annotators
-- Names: annotators
-- Rank: 29
-- Applies: exists (from annotator_quality, settings
--   where dimension = 'all' and n_compared >= min_items)
-- Skipped: no annotator with an id has min_items items to compare
select
    concat(q.task, '/', q.annotator) as key,
    1 as value,
    'kappa above 0' as expected,
    concat('kappa ', fixed(q.kappa)) as found,
    format(
        '{} is no better than chance on {}: kappa {} with {} on {}.',
        q.annotator, q.task,
        fixed(q.kappa),
        q.reference, counted(q.n_compared, 'item')
    ) as message
from annotator_quality as q
inner join tasks as t using (task)
inner join task_sizes as z using (task_no)
where
    q.dimension = 'all' and q.is_at_chance and t.is_primary and t.category is null
    -- Among thousands of fair annotators, a few are unlucky on their items.
    and q.kappa + family_z(z.n_annotators) * q.chance_se < 0.3
    and q.annotator not in (select g.annotator from differing_groups as g)
order by q.kappa, key
