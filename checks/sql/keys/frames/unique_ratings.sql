-- Each stored row that repeats a rater on an item, and that rater's first answer to it.
with later as (
    select if(role = 'annotations', role, file) as key, item_id, detail as rater
    from fault_examples
    where fault = 'repeated_rating'
)

select * from later
union all
select distinct * from later
