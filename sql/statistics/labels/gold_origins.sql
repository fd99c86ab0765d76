-- How was gold made?
-- Row: one task whose gold file follows a rule on at least 99.5% of its items. The first rule that
-- fits is given. A rule about votes needs five items with a split vote that it could have failed.
-- .origin: majority, any vote (is positive), all votes (are positive), annotator or system
-- .rater: the annotator or system that gold equals
-- .n_items: the items on which the rule was tried
-- .n_exceptions: those on which it fails
-- .n_outvoted: items on which gold differs from an untied majority
with votes as (
    select
        v.*, t.positive,
        coalesce(v.gold = t.positive, false) as is_positive
    from vote_counts as v
    inner join tasks as t using (task)
    where v.dimension = 'all' and v.gold is not null and v.n_ratings > 0
),

totals as (
    select
        task,
        sum(n_items) as n_rated,
        sum(if(is_unanimous, 0, n_items)) as n_split,
        cast(sum(if(is_overruled, n_items, 0)) as bigint) as n_outvoted
    from votes
    group by task
),

by_votes as (
    select
        task, is_unanimous, n_items,
        unnest(['majority', 'any vote', 'all votes']) as origin,
        unnest([not is_tie, positive is not null, positive is not null]) as is_tried,
        unnest([
            is_overruled,
            is_positive != has_positive_vote,
            is_positive != (is_unanimous and has_positive_vote)
        ]) as fails
    from votes
),

rules as (
    select
        task, origin, null as rater,
        sum(n_items) as n_items,
        sum(if(fails, n_items, 0)) as n_exceptions,
        sum(if(is_unanimous, 0, n_items)) as n_telling
    from by_votes
    where is_tried
    group by task, origin
    union all
    select
        c.task, 'annotator' as origin, c.annotator as rater,
        sum(c.n_said) as n_items,
        sum(c.n_said - c.both_sum) as n_exceptions,
        max(t.n_split) as n_telling
    from annotator_counts as c
    inner join totals as t using (task)
    where c.dimension = 'all' and c.reference = 'gold'
    group by c.task, c.annotator
    having sum(c.n_said) >= 0.9 * max(t.n_rated)
    union all
    select
        c.task, 'system' as origin, c.system as rater,
        sum(c.n_items) as n_items,
        sum(if(c.gold = c.predicted, 0, c.n_items)) as n_exceptions,
        sum(c.n_items) / 10 as n_telling
    from system_confusion as c
    inner join tasks as t using (task)
    where c.dimension = 'all' and t.has_gold
    group by c.task, c.system
)

select
    r.task, r.origin, r.rater,
    cast(r.n_items as bigint) as n_items,
    cast(r.n_exceptions as bigint) as n_exceptions,
    t.n_outvoted
from rules as r
left join totals as t using (task)
where r.n_telling >= 5 and r.n_exceptions <= least(r.n_items / 200, r.n_telling / 20)
qualify row_number() over (
    partition by r.task
    order by
        r.n_exceptions,
        list_position(['majority', 'any vote', 'all votes', 'annotator', 'system'], r.origin),
        r.rater
) = 1
