-- Every row was read as it stands: none was padded, skipped or left unplaced, and no id is in
-- two splits.
-- Severity: warning
-- Expect: <= 0
-- See: sql "from load_notes"
-- Rank: 70
-- Minor: rows that were not read as they stand
select
    concat(kind, '/', file) as key,
    n_rows as value,
    'none' as expected,
    concat(n_rows, ' ', kind) as found,
    format('{}: {:,} {}.', file, n_rows, note) as message,
    if(kind in ('skipped', 'restarted'), 'info', 'warning') as severity
from load_notes
order by key
