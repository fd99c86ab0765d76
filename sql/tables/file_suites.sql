-- What should each of the release's own files satisfy?
-- Row: one file in one role.
-- Needs: rows
-- .suite: a Great Expectations suite as JSON, in the file's own column names
create table file_suites (suite varchar)
