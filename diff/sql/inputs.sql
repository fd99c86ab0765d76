-- Which input files differ? One that was only renamed does not.
select
    case when o.name is null then 'added' when n.name is null then 'removed' else 'changed' end
        as change,
    concat(role, ' ', name) as subject,
    left(o.sha256, 12) as before,
    left(n.sha256, 12) as after
from old.inputs as o
full join new.inputs as n using (role, name)
where
    case change
        when 'changed' then o.sha256 != n.sha256
        else not exists (
            select 1 from old.inputs as a
            inner join new.inputs as b on a.role = b.role and a.sha256 = b.sha256
            where a.role = coalesce(o.role, n.role) and a.sha256 = coalesce(o.sha256, n.sha256)
        )
    end
order by subject
