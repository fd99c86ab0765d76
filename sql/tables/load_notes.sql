-- Which rows did the loaders pad, skip or fail to place?
-- Row: one kind of event in one file.
-- .kind: padded, absent, skipped, unmatched, shared or restarted
create table load_notes (kind varchar, file varchar, n_rows bigint, note varchar)
