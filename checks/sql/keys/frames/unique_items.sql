-- Each stored row that repeats an id, and the first row with that id.
with later as (
    select role as key, item_id from fault_examples
    where fault = 'repeated_item'
)

select * from later
union all
select distinct * from later
