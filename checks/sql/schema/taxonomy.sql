-- No child column is filled without its parent, and no required child is empty under it.
-- Severity: warning
-- Expect: <= 0
-- See: report faults
-- Rank: 55
-- Minor: child labels that do not fit their parent
-- Applies: exists (from questions where parent is not null or is_required)
-- Skipped: no task is conditional or required
select
    concat(f.fault, '/', f.role, '/', f.subject) as key,
    f.n_rows as value,
    subjects,
    concat(
        f.subject, ' filled', if(f.fault = 'missing_child', '', ' only'), ' where ' || q.parent
    ) as expected,
    f.examples as found,
    concat(
        f.subject, if(f.fault = 'missing_child', ' is empty on ', ' is filled on '),
        counted(f.n_rows, 'row'), ' of ', f.role,
        if(f.fault = 'missing_child', ' where ', ' without ') || q.parent, '.'
    ) || see_place(place) as message
from faults as f
left join fault_subjects using (fault, role, file, subject)
inner join questions as q on f.subject = q.question
where f.fault in ('missing_child', 'child_without_parent')
order by f.n_rows desc, q.question_no asc, key asc
