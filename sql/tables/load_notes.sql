-- Which rows did the loaders pad, skip or fail to place?
-- Row: one kind of event in one file.
-- .kind: padded, absent, skipped or unmatched
create table load_notes (kind varchar, file varchar, n_rows bigint, note varchar)
