-- Which scores does the paper print?
select
    null as item_id,
    concat(
        source, ': ', system, ' ', task, ' ', metric,
        in_slice(dimension, matched_slice(dimension, slice))
    ) as subject,
    concat(printed, ' on ' || n, ', ' || nullif(aggregation, 'pooled')) as value
from matched_printed_results
