-- Which of the files' own columns are read as labels, text or slices?
-- Row: one such column.
-- .table_name: items or annotations
-- .column_name: the column's name there
create table interpreted_columns (table_name varchar, column_name varchar)
