-- Which columns do the release's files have?
select concat(table_name, '.', column_name) as subject, 'present' as value
from duckdb_columns()
where database_name = current_database() || '_file' and table_name in ('items', 'annotations')
