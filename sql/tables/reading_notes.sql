-- How were the files read, where no manifest said, and what was guessed?
-- Row: one line of that account, or one unsure mark.
-- .kind: read or unsure
-- .key: the manifest's key that an unsure mark stands beside
create table reading_notes (kind varchar, key varchar, note varchar)
