-- Every item with a gold label has a rating.
-- Severity: warning
-- Expect: <= 0
-- See: report faults
-- Rank: 56
-- Minor: items with gold and no rating
-- Applies: exists (from sources where role = 'gold') and exists (from label_vote_counts)
-- Skipped: it needs both gold and annotations
select
    subject as key,
    n_items as value,
    subjects,
    'a rating for every item' as expected,
    examples as found,
    format('There is a gold {} but no rating for {}.', subject, counted(n_items, 'item'))
    || see_place(place) as message
from faults
left join fault_subjects using (fault, role, file, subject)
where fault = 'unrated_item'
order by n_items desc, key asc
