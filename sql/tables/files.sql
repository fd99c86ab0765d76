-- Which files were read as rows?
-- Row: one table of one file.
create table files (file_no integer, file varchar)
