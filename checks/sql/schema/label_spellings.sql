-- Each file spells each label one way, and ratings use gold's labels where none are declared.
-- Severity: info
-- Expect: <= 0
-- See: report faults
-- Rank: 72
-- Minor: labels spelt in several ways
-- Applies: exists (from files)
-- Skipped: no file was read
select
    concat(fault, '/', if(role = 'predictions', file, role), '/', subject) as key,
    n_rows as value,
    subjects,
    if(fault = 'not_in_gold', 'the labels that gold has', 'one spelling of each label') as expected,
    concat(details, ' on ', examples) as found,
    format(
        if(
            fault = 'not_in_gold',
            '{} has {} of {} that gold never gives, each counted as a class: {}.',
            '{} has {} of {} in an unusual spelling: {}. They are merged here, and a '
            || 'case-sensitive loader would see more classes.'
        ),
        file, counted(n_rows, 'value'), subject, details
    ) || see_place(place) as message
from faults
left join fault_subjects using (fault, role, file, subject)
where fault in ('respelt_label', 'not_in_gold')
order by fault asc, n_rows desc, key asc
