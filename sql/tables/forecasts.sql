-- Which scores has someone predicted that no system will exceed together?
-- Row: one metric of one forecast.
-- .until: the date to which the forecast runs
-- .threshold: the score to exceed
create table forecasts (
    forecast varchar, source varchar, task varchar, until varchar, metric varchar, threshold double
)
