-- No annotator or system answers one item twice.
-- Severity: error
-- Expect: expect_compound_columns_to_be_unique {"column_list": ["key", "item_id", "rater"]}
-- Frame: frames/unique_ratings.sql
-- See: report faults
-- Names: annotators
-- Rank: 11
-- Applies: exists (from raters)
-- Skipped: no label has an annotator id or a system
select
    if(f.role = 'annotations', f.role, f.file) as key,
    f.n_rows as value,
    subjects,
    'one answer from each rater on each item' as expected,
    f.examples as found,
    format(
        '{} repeats a rater on an item on {}; the first is used{}.',
        f.file,
        counted(f.n_rows, 'row'),
        if(s.repeated_ratings, '', ': ' || f.examples)
    ) || see_place(place) as message,
    if(s.repeated_ratings and f.role = 'annotations', 'info', 'error') as severity
from faults as f
left join fault_subjects using (fault, role, file, subject)
cross join settings as s
where f.fault = 'repeated_rating'
order by f.n_rows desc, key asc
