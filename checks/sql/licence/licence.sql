-- Within each scope, all statements name one licence that has an SPDX id.
-- Severity: warning
-- Expect: <= 0
-- See: report licence
-- Rank: 35
-- Applies: exists (from licences)
-- Skipped: no licence statement is known
select
    concat(scope, '/', status) as key,
    if(status = 'clear', 0, n_licences + n_unclear) as value,
    string_split(statements, '; ') as subjects,
    'one SPDX licence' as expected,
    statements as found,
    format(
        if(
            status = 'conflict',
            'The {} licences conflict. {}.',
            'The {} licence is an open question. {}.'
        ),
        scope, statements
    ) as message
from licence_scopes
order by status, scope
