-- Do two groups of annotators differ in how far they run from the others on the same items?
-- Row: one pair of groups and one label; on an ordered scale of over two points, one pair.
-- Formula: the difference of the groups' mean gaps in annotator_gaps, with Welch's t interval.
-- The annotator is the unit. Gaps are from gold if there is any, and else from peers.
-- Null: the interval, if a group has one member.
-- .group_a: the group whose name sorts first
-- .group_b: the other
-- .n_annotators: members of both with min_items items
-- .difference: group_a's mean gap less group_b's: in rate, or in standard deviations
with by_group as (
    select
        g.task, g.label, a.attribute, a.group_name,
        count(*) as n,
        avg(coalesce(g.gold_gap, g.peer_gap)) as mean_gap,
        -- Members who happen to be alike still have the error of their own items.
        case
            when n > 1 then greatest(
                var_samp(coalesce(g.gold_gap, g.peer_gap)),
                avg(power(coalesce(g.gold_se, g.peer_se), 2))
            ) / n
        end as variance
    from annotator_gaps as g
    inner join annotator_attributes as a using (annotator)
    group by g.task, g.label, a.attribute, a.group_name
),

paired as (
    select
        a.task, a.label, a.attribute, a.group_name as group_a, b.group_name as group_b,
        a.n + b.n as n_annotators,
        a.mean_gap - b.mean_gap as difference,
        sqrt(a.variance + b.variance) as se,
        ratio(
            power(se, 4),
            ratio(power(a.variance, 2), a.n - 1) + ratio(power(b.variance, 2), b.n - 1)
        ) as df
    from by_group as a
    inner join by_group as b
        on
            a.task = b.task and a.attribute = b.attribute and a.group_name < b.group_name
            and a.label is not distinct from b.label
)

select
    * exclude (df),
    difference - t95(cast(floor(df + 1e-9) as bigint)) * se as ci_low,
    difference + t95(cast(floor(df + 1e-9) as bigint)) * se as ci_high
from paired
