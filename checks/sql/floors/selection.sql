-- Systems raise no more false alarms on items that they helped to choose.
-- Severity: warning
-- Expect: <= 0
-- See: report selection
-- Rank: 25
-- Applies: exists (from selection_effects where is_selector and gap is not null)
-- Skipped: it needs [[selections]], and predictions from a selecting system
with selectors as (
    select *, count(distinct concat_ws('/', task, dimension, slice)) over () as n_tests
    from selection_effects
    where is_selector
)

select
    concat(task, in_slice(dimension, slice)) as key,
    min(gap) as value,
    list(system) as subjects,
    'like false-positive rates inside and outside the slice' as expected,
    string_agg(concat(system, ' ', signed(gap)), '; ' order by system) as found,
    format(
        'The systems that chose {}={} have higher false-positive rates there: {}.',
        dimension, slice, found
    ) as message,
    -- The verdict is at 95% for one slice, and a warning must allow for all that were declared.
    if(max(z) >= alarm_z(max(n_tests)), 'warning', 'info') as severity
from selectors
where verdict = 'supported'
group by task, dimension, slice
having max(n_tests) = 1 or max(z) >= family_z(max(n_tests))
order by key
