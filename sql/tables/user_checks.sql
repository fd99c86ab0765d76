-- Which checks of its own does the release bring?
-- Row: one SQL check or Great Expectations suite.
-- .name: the check's name
-- .query: returns the offending rows, or the rows that the suite runs on
-- .suite: the suite as JSON; NULL for a SQL check
-- .severity: error, warning or info
create table user_checks (name varchar, query varchar, suite varchar, severity varchar)
