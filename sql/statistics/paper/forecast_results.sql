-- Has any known system done what a forecast says that none will?
-- Row: one forecast. Only scores on the whole release count.
-- .until: the date to which the forecast runs
-- .bar: the scores to exceed together
-- .n_systems: systems for which all those scores are known
-- .refuted_by: the systems that exceed them all
-- .verdict: refuted, stands or untested
with bars as (
    select
        forecast, source, task, until,
        string_agg(concat(metric, ' > ', threshold), ' and ' order by metric) as bar,
        count(*) as n_metrics
    from forecasts
    group by forecast, source, task, until
),

attempts as (
    select
        f.forecast, s.system,
        count(distinct f.metric) as n_metrics,
        bool_and(s.value - s.half_unit > f.threshold) as does_exceed
    from forecasts as f
    inner join known_scores as s using (task, metric)
    where s.dimension = 'all'
    group by f.forecast, s.system, s.source
)

select
    b.forecast, b.source, b.until, b.bar,
    count(distinct a.system) as n_systems,
    string_agg(a.system, '; ' order by a.system) filter (where a.does_exceed) as refuted_by,
    case
        when refuted_by is not null then 'refuted' when n_systems > 0 then 'stands' else 'untested'
    end
        as verdict
from bars as b
left join attempts as a using (forecast, n_metrics)
group by b.forecast, b.source, b.until, b.bar
