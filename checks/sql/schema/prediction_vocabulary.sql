-- Every prediction is on its task's scale.
-- Severity: warning
-- Expect: <= 0
-- See: report scores
-- Rank: 27
-- Applies: exists (from sources where role = 'predictions')
-- Skipped: there are no predictions
select
    concat(task, '/', system) as key,
    sum(n_items) as value,
    'only declared labels' as expected,
    counted(value, 'other answer') as found,
    format(
        '{} gave {} off the scale of {}, scored as wrong.', system, counted(value, 'answer'), task
    ) as message
from system_confusion
where dimension = 'all' and predicted is null
group by task, system
order by value desc, key asc
