-- The first few ids of raters, and the id in each column that has a gap.
(
    select null as key, rater as id from raters
    order by rater limit 100
)
union
select concat(role, '/', subject) as key, if(subject = 'item', item_id, nullif(detail, '')) as id
from fault_examples
where fault = 'missing_key'
