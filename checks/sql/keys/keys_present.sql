-- Every row has its item id, and its annotator or system.
-- Severity: error
-- Expect: expect_column_values_to_not_be_null {"column": "id"}
-- Frame: frames/keys_present.sql
-- See: report faults
-- Rank: 10
select
    concat(role, '/', subject) as key,
    n_rows as value,
    subjects,
    concat('the ', subject, ' on every row') as expected,
    examples as found,
    format(
        '{} has {} with no {}, left out of all figures.', file, counted(n_rows, 'row'), subject
    ) || see_place(place) as message
from faults
left join fault_subjects using (fault, role, file, subject)
where fault = 'missing_key'
order by n_rows desc, key asc
