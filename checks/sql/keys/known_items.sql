-- Every annotated or predicted item is in the item file.
-- Severity: error
-- Expect: <= 0
-- See: report faults
-- Rank: 11
-- Applies: exists (from sources where role in ('annotations', 'predictions'))
-- Skipped: there are no annotations or predictions
select
    if(f.role = 'annotations', f.role, f.file) as key,
    f.n_items as value,
    subjects,
    'only items of the item file' as expected,
    f.examples as found,
    format(
        '{} names {} that the item file lacks, left out of gold-based figures.',
        f.file,
        counted(f.n_items, 'item')
    ) || see_place(place) as message,
    -- Gold may cover some of the annotated items on purpose, but not none of them.
    if(
        s.partial_gold and f.role = 'annotations'
        and exists (
            select 1 from vote_counts as v
            where v.gold is not null and v.n_ratings > 0
        ),
        'info', 'error'
    ) as severity
from faults as f
left join fault_subjects using (fault, role, file, subject)
cross join settings as s
where f.fault = 'unknown_item'
order by f.n_items desc, key asc
