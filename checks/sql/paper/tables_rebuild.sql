-- Each row of a printed table can come from some confusion matrix.
-- Severity: error
-- Expect: >= 1
-- See: report rebuilt
-- Rank: 3
-- Applies: exists (from printed_results)
-- Skipped: the manifest has no results table
select
    concat(source, '/', system, '/', task, in_slice(dimension, slice)) as key,
    case status when 'consistent' then 1 when 'inconsistent' then 0 end as value,
    'a confusion matrix that fits' as expected,
    if(status = 'inconsistent', 'none', note) as found,
    concat(
        system, in_slice(dimension, slice), ' (', source, ')',
        if(status = 'untestable', ' cannot be rebuilt', ': no confusion matrix fits its row'),
        '; cells to doubt: ' || doubt, '; ' || note, '.'
    ) as message
from rebuilt_results
order by result_no
