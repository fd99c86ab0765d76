-- What is the agreement on the main tasks?
select
    concat(a.task, ' ', a.coefficient, in_slice(a.dimension, matched_slice(a.dimension, a.slice)))
        as subject,
    a.value
from agreement as a
inner join tasks as t on a.task = t.task
where t.is_primary
