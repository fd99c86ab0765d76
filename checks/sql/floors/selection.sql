-- Systems raise no more false alarms on items that they helped to choose.
-- Severity: warning
-- Expect: <= 0
-- See: report selection
-- Rank: 25
-- Applies: exists (from selection_effects where is_selector and gap is not null)
-- Skipped: it needs [[selections]], and predictions from a selecting system
select
    concat(task, in_slice(dimension, slice)) as key,
    min(gap) as value,
    list(system) as subjects,
    'like false-positive rates inside and outside the slice' as expected,
    string_agg(concat(system, ' ', signed(gap)), '; ' order by system) as found,
    format(
        'The systems that chose {}={} have higher false-positive rates there: {}.',
        dimension, slice, found
    ) as message
from selection_effects
where verdict = 'supported' and is_selector
group by task, dimension, slice
order by key
