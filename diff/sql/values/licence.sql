-- What does each place say about licence and access?
select
    concat(scope, ': ', place) as subject,
    string_agg(coalesce(spdx, stated), ', ' order by stated) as value
from licences
group by scope, place
union all
select
    concat('access: ', dimension, '=', matched_slice(dimension, slice)) as subject,
    string_agg(access, ', ' order by access) as value
from access_terms
group by subject
