-- Every prediction is on its task's scale.
-- Severity: warning
-- Expect: expect_column_values_to_be_in_set {"column": "label"}
-- Frame: frames/prediction_vocabulary.sql
-- See: report faults
-- Rank: 27
-- Applies: exists (from sources where role = 'predictions')
-- Skipped: there are no predictions
select
    concat(subject, '/', file) as key,
    n_rows as value,
    subjects,
    'only declared labels' as expected,
    concat(details, ' on ', examples) as found,
    format(
        '{} has {} off the scale of {}, scored as wrong: {}.',
        file, counted(n_rows, 'answer'), subject, details
    ) || see_place(place) as message
from faults
left join fault_subjects using (fault, role, file, subject)
where fault = 'off_scale' and role = 'predictions'
order by value desc, key asc
