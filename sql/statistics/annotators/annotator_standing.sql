-- Does each annotator beat chance, and can that be told?
-- Row: one annotator on one [[tasks]] entry in one slice. The reference is their peers, whom they
-- cannot have swayed as they may have swayed gold. It is gold if they have under two peers.
-- Formula: kappa, pooled over the categories of a multi-valued column; on an ordered scale of over
-- two points, Pearson's r. Each pair of ratings counts for both its annotators, so the mean over
-- everyone, less this annotator's pairs, gives what the others reach among themselves.
-- .measure: kappa or correlation
-- .value: that measure, with the reference
-- .se: its standard error under chance
-- .others_value: what the other annotators reach with that reference, without this one
-- .obstacle: why they cannot be judged, if they cannot
-- .is_at_chance: whether value is under 0.1 or not clearly above 0, and clearly under others_value
with by_kappa as (
    select
        t.question_no, k.dimension, k.slice, k.annotator, k.reference,
        'kappa' as measure,
        max(k.n_items) as n_items,
        chance_corrected(sum(1 - k.accuracy), sum(1 - k.chance)) as value,
        -- The categories of one item are not independent, so their pooled variance is raised.
        ratio(
            sqrt(sum(k.chance * (1 - k.chance) / k.n_items) * if(count(*) > 1, 1.3, 1)),
            sum(1 - k.chance)
        ) as se,
        sum(k.spread) as spread
    from annotator_kappas as k
    inner join tasks as t using (task)
    where t.scale = 'nominal' or t.positive is not null
    group by all
),

measured as (
    select
        * exclude (spread),
        ratio(
            spread,
            sum(n_items * spread) over (partition by question_no, dimension, slice, reference)
            / sum(n_items) over (partition by question_no, dimension, slice, reference)
        ) as variation
    from by_kappa
    union all
    select
        t.question_no, c.dimension, c.slice, c.rater as annotator, c.reference,
        'correlation' as measure, c.n_items,
        -- One answer for every item follows the reference no more than guessing does.
        coalesce(c.correlation, 0) as value,
        1 / sqrt(c.n_items) as se, c.variation
    from scale_comparisons as c
    inner join tasks as t using (task)
    where not c.is_system and t.positive is null
),

compared as (
    select
        *,
        if(reference = 'peers', 2, 1) * n_items as n_own,
        case
            when sum(n_items) over everyone - n_own >= least(n_items, 20)
                then least(
                    (sum(n_items * value) over everyone - n_own * value)
                    / (sum(n_items) over everyone - n_own),
                    1
                )
        end as others_value,
        min(variation) over (partition by question_no, dimension, slice, annotator)
            as least_variation
    from measured
    window everyone as (partition by question_no, dimension, slice, reference)
),

chosen as (
    select
        c.*, s.min_items,
        c.reference = 'peers' and coalesce(p.n_partners, 2) < 2 as has_one_peer
    from compared as c
    cross join settings as s
    left join annotator_partners as p using (question_no, annotator)
    qualify row_number() over (
        partition by c.question_no, c.dimension, c.slice, c.annotator
        order by c.n_items < s.min_items, has_one_peer, c.reference = 'gold'
    ) = 1
)

select
    q.question, c.dimension, c.slice, c.annotator, c.reference, c.n_items, c.measure, c.value,
    c.se, c.others_value,
    case
        when c.n_items < c.min_items then 'too few items'
        when b.annotator is not null then 'they rated the items on which others disagreed'
        when coalesce(c.least_variation, 0) < 0.5 then 'the reference barely varies on their items'
        when c.has_one_peer then 'they have one peer, and no gold says which of the two is off'
    end as obstacle,
    coalesce(
        obstacle is null and c.value <= greatest(2.58 * c.se, 0.1)
        and c.value + z95() * c.se < coalesce(c.others_value, 0.5) - 0.1,
        false
    ) as is_at_chance,
    c.question_no
from chosen as c
inner join questions as q using (question_no)
left join tie_breakers as b on c.question_no = b.question_no and c.annotator = b.annotator
