-- How far is each annotator's rate of each label from gold's, and from their peers'?
-- Row: one annotator, label and reference in one slice, over the items that the reference covers.
-- Formula: the interval is Bonett and Price's for paired proportions: Wald's, after adding one
-- disagreement in each direction.
-- .reference_rate: the reference's rate on the same items
-- .bias: annotator_rate less reference_rate
-- .verdict: in line (the interval is within max_bias), runs high or runs low (it excludes 0),
--   like most (it excludes 0 but not the median annotator's gap from peers), or too early to tell
with panels as (
    select task, dimension, slice, annotator, reference, cast(sum(n_said) as bigint) as n_items
    from annotator_counts
    where reference != 'none'
    group by task, dimension, slice, annotator, reference
),

gaps as (
    select
        p.*, l.label,
        coalesce(c.n_said, 0) as n_said,
        coalesce(c.reference_sum, 0) as reference_sum,
        coalesce(c.n_said - c.reference_sum, 0) / (p.n_items + 2) as centre,
        sqrt((
            (coalesce(c.n_said - 2 * c.both_sum + c.reference_squares, 0) + 2) / (p.n_items + 2)
            - centre * centre
        ) / (p.n_items + 2)) as se,
        -- One annotator who runs high makes all the others look low against their peers, so the
        -- median gap is the one to compare with.
        case
            when p.reference = 'peers' and count(*) over panel > 2
                then median(coalesce(c.n_said - c.reference_sum, 0) / p.n_items) over panel
            else 0
        end as usual
    from panels as p
    inner join task_labels as l using (task)
    left join annotator_counts as c
        on
            p.task = c.task and p.dimension = c.dimension and p.slice = c.slice
            and p.annotator = c.annotator and p.reference = c.reference and l.label = c.label
    window panel as (partition by p.task, p.dimension, p.slice, p.reference, l.label)
)

select
    g.task, g.dimension, g.slice, g.annotator, g.reference, g.label, g.n_items,
    ratio(g.n_said, g.n_items) as annotator_rate,
    ratio(g.reference_sum, g.n_items) as reference_rate,
    ratio(g.n_said - g.reference_sum, g.n_items) as bias,
    g.se,
    greatest(g.centre - z95() * g.se, -1) as ci_low,
    least(g.centre + z95() * g.se, 1) as ci_high,
    case
        when g.n_items < k.min_items then 'too early to tell'
        when ci_low >= -k.max_bias and ci_high <= k.max_bias and 2 * g.n_said >= g.reference_sum
            then 'in line'
        when ci_low > greatest(g.usual, 0) then 'runs high'
        when ci_high < least(g.usual, 0) then 'runs low'
        when ci_low > 0 or ci_high < 0 then 'like most'
        else 'too early to tell'
    end as verdict
from gaps as g
cross join settings as k
