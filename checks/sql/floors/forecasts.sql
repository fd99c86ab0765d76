-- No known system does what a forecast says that none will.
-- Severity: info
-- Expect: <= 0
-- See: report forecasts
-- Rank: 78
-- Applies: exists (from forecast_results where verdict != 'untested')
-- Skipped: there is no forecast, or no system has all of its scores
select
    forecast as key,
    1 as value,
    string_split(refuted_by, '; ') as subjects,
    concat('no system with ', bar) as expected,
    refuted_by as found,
    format('{} reaches {}, against the forecast {}.', refuted_by, bar, forecast) as message
from forecast_results
where verdict = 'refuted'
order by key
