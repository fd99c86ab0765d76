-- Under which name is each id compared? It is the new version's, if that has the id.
-- Row: one id of one version that is compared under another spelling.
with names as (
    select 'old' as side, * from _old_names
    union all
    select 'new' as side, * from _new_names
),

compared as (
    select
        side, kind, name as written,
        first_value(name) over (
            partition by kind, name_key order by side = 'old', length(name), name
        ) as name
    from names
    union all
    select 'old' as side, 'item' as kind, i.written, coalesce(p.after, i.item_id) as name
    from _old_items as i
    left join _item_pairs as p on i.item_id = p.before
    union all
    select 'new' as side, 'item' as kind, written, item_id as name from _new_items
)

select distinct side, kind, written, name from compared
where written != name
