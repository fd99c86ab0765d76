-- Every gold label and rating is on its task's scale.
-- Severity: error
-- Expect: expect_column_values_to_be_in_set {"column": "label"}
-- Frame: frames/vocabulary.sql
-- See: report faults
-- Rank: 12
select
    concat(role, '/', subject) as key,
    n_rows as value,
    subjects,
    'only declared labels' as expected,
    concat(details, ' on ', examples) as found,
    format(
        '{} has {} outside the labels of {}: {}.', file, counted(n_rows, 'value'), subject, details
    ) || see_place(place) as message
from faults
left join fault_subjects using (fault, role, file, subject)
where fault = 'off_scale' and role != 'predictions'
order by n_rows desc, key asc
