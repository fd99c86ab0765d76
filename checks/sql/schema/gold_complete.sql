-- Every item in the gold file has a label.
-- Severity: warning
-- Expect: expect_column_values_to_not_be_null {"column": "label"}
-- Frame: frames/gold_complete.sql
-- See: report faults
-- Rank: 50
-- Minor: items without a gold label
-- Applies: exists (from sources where role = 'gold') and not (select partial_gold from settings)
-- Skipped: there is no gold file, or it is declared partial
select
    subject as key,
    n_rows as value,
    subjects,
    'a label on every row' as expected,
    examples as found,
    format(
        '{} has no {} for {}, which gold-based figures leave out.',
        file,
        subject,
        counted(n_rows, 'item')
    ) || see_place(place) as message
from faults
left join fault_subjects using (fault, role, file, subject)
where fault = 'missing_gold'
order by n_rows desc, key asc
