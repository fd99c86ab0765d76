-- No two ids of items, annotators or systems differ only in case, spacing or a closing ".0".
-- Severity: warning
-- Expect: <= 0
-- See: report faults
-- Rank: 13
-- Applies: exists (from files)
-- Skipped: no file was read
select
    concat(fault, '/', if(role = 'predictions', file, role), '/', subject) as key,
    n_rows as value,
    subjects,
    'one spelling of each id' as expected,
    examples as found,
    format(
        if(
            fault = 'alike_id',
            '{0} has {1} whose id differs from another''s only in case, spacing or ".0"; '
            || 'they count as separate items: {4}.',
            '{0} spells the {2} differently on {3}, read as the same {2}: {4}.'
        ),
        file, counted(n_rows, 'item'), subject, counted(n_rows, 'row'),
        if(subject = 'item', array_to_string(string_split(examples, ', ')[1:3], ', '), details)
    ) || see_place(place) as message,
    if(fault = 'alike_id', 'warning', 'info') as severity
from faults
left join fault_subjects using (fault, role, file, subject)
where fault in ('alike_id', 'respelt_id')
order by fault asc, n_rows desc, key asc
