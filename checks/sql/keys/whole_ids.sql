-- No id has been rounded by a spreadsheet, as in 1.22065E+18.
-- Severity: error
-- Expect: <= 0
-- See: report faults
-- Rank: 9
-- Applies: exists (from files)
-- Skipped: no file was read
select
    concat(if(role = 'predictions', file, role), '/', subject) as key,
    n_rows as value,
    subjects,
    'ids with all their digits' as expected,
    examples as found,
    format(
        '{} has {} whose {} id was rounded, as a spreadsheet does to long numbers: {}.',
        file, counted(n_rows, 'row'), subject, split_part(examples, ', ', 1)
    ) || see_place(place) as message
from faults
left join fault_subjects using (fault, role, file, subject)
where fault = 'ruined_id'
order by n_rows desc, key asc
