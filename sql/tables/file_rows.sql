-- How many rows does each file hold, and how many did the loaders leave out? See row_ledger.
-- Row: one outcome in one table of one file. 'all' counts every row but the header.
create table file_rows (file_no integer, file varchar, outcome varchar, n_rows bigint)
