-- The most accurate system leads the others by more than noise.
-- Severity: info
-- Expect: <= 0.05
-- See: report compare
-- Rank: 72
-- Applies: exists (from system_pair_counts join tasks using (task) where is_primary)
-- Skipped: it needs two systems' predictions on the same items
with contenders as (
    select
        c.task, c.system,
        sum(if(c.gold = c.predicted, c.n_items, 0)) / sum(c.n_items) as accuracy
    from system_confusion as c
    inner join tasks as t using (task)
    where c.dimension = 'all' and t.is_primary
    group by c.task, c.system
    -- One that answered only a part cannot lead.
    qualify sum(c.n_items) >= 0.95 * max(sum(c.n_items)) over (partition by c.task)
),

leaders as (
    select * from contenders
    qualify row_number() over (partition by task order by accuracy desc, system asc) = 1
),

rivals as (
    select l.task, l.system as leader, l.accuracy as best, r.system, r.accuracy, c.holm_p_value
    from leaders as l
    inner join contenders as r using (task)
    inner join system_comparisons as c
        on
            l.task = c.task and c.dimension = 'all' and l.system != r.system
            and l.system in (c.system_a, c.system_b) and r.system in (c.system_a, c.system_b)
    where c.holm_p_value > 0.05
)

select
    task as key,
    max(holm_p_value) as value,
    list(system) as subjects,
    'a lead with p of at most 0.05' as expected,
    first_few(
        list(
            format('{} ({}, p = {:.2f})', system, fixed(accuracy), holm_p_value)
            order by accuracy desc, system asc
        ),
        3, count(*)
    ) as found,
    format(
        'The best accuracy on {}, {} by {}, is within noise of {}, by paired tests with {}.',
        task, fixed(best), leader, found, 'Holm''s correction'
    ) as message
from rivals
group by task, leader, best
order by key
