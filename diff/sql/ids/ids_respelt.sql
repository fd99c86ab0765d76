-- Which items, annotators, systems and slices do the two versions spell differently?
with old_names as (
    select kind, name_key, string_agg(name, ', ' order by name) as spelt from _old_names
    group by kind, name_key
),

new_names as (
    select kind, name_key, string_agg(name, ', ' order by name) as spelt from _new_names
    group by kind, name_key
)

select 'item' as subject, before, after from _item_pairs
union all
select kind as subject, o.spelt as before, n.spelt as after
from old_names as o
inner join new_names as n using (kind, name_key)
where o.spelt != n.spelt
