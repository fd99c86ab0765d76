-- Which columns do the release's files have?
select concat(name, '.', unnest(columns)) as subject, 'present' as value
from relations
where name in ('items', 'annotations')
