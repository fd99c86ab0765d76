-- No item id stands on two rows of the item file.
-- Severity: error
-- Expect: expect_column_values_to_be_unique {"column": "item_id"}
-- Frame: frames/unique_items.sql
-- See: report faults
-- Rank: 10
select
    role as key,
    n_rows as value,
    subjects,
    'each item once' as expected,
    examples as found,
    format(
        '{} repeats an item id on {}; the first is used: {}.',
        file,
        counted(n_rows, 'row'),
        examples
    ) || see_place(place) as message
from faults
left join fault_subjects using (fault, role, file, subject)
where fault = 'repeated_item'
