-- No annotator's positive rate drifts from the reference as they work.
-- Severity: warning
-- Expect: <= 0
-- See: report drift
-- Names: annotators
-- Rank: 28
-- Applies: exists (from running_counts where n_compared > 0)
-- Skipped: it needs an order column, a binary task, and gold or peers to compare with
select
    concat(d.task, '/', d.annotator) as key,
    1 as value,
    [concat('running ', d.direction)] as subjects,
    'a steady gap of 0' as expected,
    concat('runs ', d.direction, ' from rating ', d.onset) as found,
    format(
        '{} {} on {} from {}; it first shows at their rating {:,} ({}).',
        annotator_called(d.annotator),
        concat(if(d.onset > s.min_items, 'drifts ', 'runs '), d.direction), d.task,
        if(d.onset > s.min_items, format('rating {:,}', d.onset), 'the start'),
        d.position, d.item_id
    ) as message,
    if(d.onset > s.min_items, 'warning', 'info') as severity
from annotator_drift as d
inner join tasks as t using (task)
anti join tie_breakers as b on t.question_no = b.question_no and d.annotator = b.annotator
cross join settings as s
where
    d.position is not null
    and (
        d.onset > s.min_items
        or d.annotator not in (select g.annotator from differing_groups as g)
    )
order by d.position, key
