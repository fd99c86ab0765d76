-- A column that the item file and the annotations share says the same in both.
-- Severity: error
-- Expect: <= 0
-- See: report faults
-- Rank: 12
-- Applies: exists (from sources where role = 'annotations')
-- Skipped: there are no annotations
select
    subject as key,
    n_rows as value,
    subjects,
    concat('one ', subject, ' for each item') as expected,
    examples as found,
    format('{} of {} differs from the item''s own on {}.', subject, file, counted(n_rows, 'row'))
    || see_place(place) as message
from faults
left join fault_subjects using (fault, role, file, subject)
where fault = 'column_conflict'
order by n_rows desc, key asc
