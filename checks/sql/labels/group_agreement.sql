-- Where groups are meant to differ, annotators agree within their own.
-- Severity: warning
-- Expect: >= min_alpha
-- See: report group-agreement
-- Rank: 33
-- Applies: exists (from annotator_attributes where is_meant_to_differ)
-- Skipped: no groups are meant to differ
select
    concat(g.task, '/', g.attribute, '=', g.group_a) as key,
    g.cohen_kappa as value,
    concat('mean kappa of at least ', fixed(s.min_alpha)) as expected,
    fixed(g.cohen_kappa) as found,
    format(
        'Agreement on {} is low within {}={}: mean kappa {}.', g.task, g.attribute, g.group_a, found
    ) as message
from group_agreement as g
inner join tasks as t using (task)
cross join settings as s
where
    g.dimension = 'all' and g.group_a = g.group_b and t.is_primary and g.n_items >= s.min_items
    and g.cohen_kappa is not null
    and g.attribute in (
        select a.attribute from annotator_attributes as a
        where a.is_meant_to_differ
    )
order by value, key
