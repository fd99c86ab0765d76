-- Claims that cover most slices of a dimension leave none out.
-- Severity: warning
-- Expect: <= 0
-- See: report omissions
-- Rank: 42
-- Applies: exists (from claims where dimension != 'all')
-- Skipped: no claim is about a slice
select
    concat(source, '/', dimension, '=', slice) as key,
    n_items as value,
    concat('a claim on ', dimension, '=', slice) as expected,
    concat('claims on ', n_covered, ' other slices') as found,
    format(
        '{}: it covers {} slices of {} and leaves out {}{} ({}).',
        coalesce(nullif(source, ''), 'The paper'),
        n_covered, dimension, slice, if(is_largest, ', the largest', ''), counted(n_items, 'item')
    ) as message
from omitted_slices
order by n_items desc, key asc
