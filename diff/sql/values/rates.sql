-- What are the base rates of the main tasks?
select
    concat(b.task, ' = ', b.label, in_slice(b.dimension, matched_slice(b.dimension, b.slice)))
        as subject,
    b.rate as value
from base_rates as b
inner join tasks as t on b.task = t.task
where t.is_primary and coalesce(b.is_positive, true)
