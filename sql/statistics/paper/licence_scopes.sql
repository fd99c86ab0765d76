-- Do the statements about each scope's licence agree?
-- Row: one scope, such as data or code. Different scopes never conflict.
-- .n_licences: distinct SPDX ids
-- .n_unclear: statements of no licence, or of terms that have no SPDX id
-- .status: conflict (several SPDX ids), open (some statement is unclear) or clear
-- .statements: what each place says
select
    scope,
    count(distinct spdx) as n_licences,
    count(*) filter (where kind != 'spdx') as n_unclear,
    case when n_licences > 1 then 'conflict' when n_unclear > 0 then 'open' else 'clear' end
        as status,
    string_agg(
        concat(place, ': ', if(kind = 'none', 'no licence', coalesce(spdx, stated))), '; '
        order by kind desc, place asc
    ) as statements
from licences
group by scope
