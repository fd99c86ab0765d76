-- Each slice has enough positives to score on.
-- Severity: info
-- Expect: >= min_positives
-- See: report base-rates
-- Rank: 80
-- Applies: exists (from tasks where is_primary and positive is not null)
-- Skipped: no task has a positive label
select
    concat(b.task, '/', b.dimension) as key,
    min(b.n_label) as value,
    list(b.slice) filter (where b.has_too_few) as subjects,
    concat('at least ', max(s.min_positives), ' positives in each slice') as expected,
    first_few(
        list(concat(b.slice, ' (', b.n_label, ')') order by b.n_label, b.slice) filter (
            where b.has_too_few
        ),
        3, count(*) filter (where b.has_too_few)
    ) as found,
    if(
        b.dimension = 'all', format('Too few positives to score {}: {}.', b.task, value),
        format('Too few positives to score {} by {}: {}.', b.task, b.dimension, found)
    ) as message,
    'report base-rates --by ' || b.dimension as see
from base_rates as b
inner join tasks as t using (task)
inner join dimensions as d using (dimension)
cross join settings as s
where b.is_positive and t.is_primary and d.second_column is null and not d.is_tied_to_labels
group by b.task, b.dimension, d.dimension_no
order by d.dimension_no, key
