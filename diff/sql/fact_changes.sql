-- Which facts differ? One that is only spelt another way has not changed.
with old_facts as (
    select item_id, subject, string_agg(value, ', ' order by value) as value from _old_facts
    group by item_id, subject
),

new_facts as (
    select item_id, subject, string_agg(value, ', ' order by value) as value from _new_facts
    group by item_id, subject
)

select
    coalesce(o.item_id, n.item_id) as item_id,
    subject,
    left(o.value, 80) as before,
    left(n.value, 80) as after
from old_facts as o
full join new_facts as n using (subject)
where case
    when o.value is distinct from n.value
        then label_key(o.value) is distinct from label_key(n.value)
end
