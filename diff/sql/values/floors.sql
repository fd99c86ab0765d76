-- What are the floors of the main tasks?
select
    concat(f.task, ' ', f.metric, in_slice(f.dimension, matched_slice(f.dimension, f.slice)))
        as subject,
    f.floor as value
from floors as f
inner join tasks as t on f.task = t.task
where t.is_primary
