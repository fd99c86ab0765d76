-- Which optional work was done? What did not run is skipped, not empty.
-- Row: one analysis. "rows" stands for having the release's own rows in the warehouse.
-- .analysis: its name
-- .has_run: whether it ran
create table analyses (analysis varchar, has_run boolean, note varchar)
