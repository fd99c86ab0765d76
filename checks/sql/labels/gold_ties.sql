-- Little of gold was decided by tied votes, and the ties do not lean to a rare label.
-- Severity: warning
-- Expect: <= 0.05
-- See: report adjudication
-- Rank: 36
-- Applies: exists (from vote_counts join tasks using (task)
--   where n_ratings > 1 and gold is not null and (scale = 'nominal' or positive is not null))
-- Skipped: it needs gold, and items with several ratings on a nominal or binary task
with outcomes as (
    select
        o.*,
        sum(o.n_ties) over own as n_all_ties,
        sum(o.n_label) over own as n_all,
        -- Where annotators are split, the commoner label is often the right one.
        o.n_label < max(o.n_label) over own and o.tie_share >= 0.9 and o.n_ties >= 10
        and o.n_ties >= o.n_label / 4 as leans
    from tie_outcomes as o
    inner join tasks as t using (task)
    where o.dimension = 'all' and t.is_primary and (t.scale = 'nominal' or t.positive is not null)
    window own as (partition by o.task)
)

select
    task as key,
    if(leans, n_ties / n_label, n_all_ties / n_all) as value,
    'few ties, decided either way' as expected,
    format('{:,} of {:,} ties went to {}', n_ties, cast(n_all_ties as bigint), label) as found,
    if(
        leans,
        format(
            '{:,} of the {:,} items with gold {} = {} are tied votes, and {}.',
            n_ties, n_label, task, label,
            if(tie_share = 1, format('all {:,} ties went to {}', n_ties, label), found)
        ),
        format(
            'The vote on {} is tied for {:.0f}% of the items. The most, {}.', task,
            100 * value, replace(found, ' ties went', ' ties, went')
        )
    ) as message,
    if(leans, 'warning', 'info') as severity
from outcomes
qualify row_number() over (partition by task order by n_ties desc, label asc) = 1
order by leans desc, value desc, key asc
