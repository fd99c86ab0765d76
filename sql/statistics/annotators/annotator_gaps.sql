-- How far does each annotator run from gold and from their peers, in the whole release?
-- Row: one annotator and label; on an ordered scale of over two points, one annotator.
-- Formula: a gap is a bias from annotator_comparisons, or a standard_shift from scale_comparisons.
-- Null: the figures for a reference that covers fewer than min_items of their items.
-- .label: the label whose rate is compared; NULL on an ordered scale
-- .peer_gap: the gap from their peers
-- .peer_se: its standard error
-- .gold_gap: the gap from gold
-- .gold_se: its standard error
-- .z: how many standard errors make a finding, given the number of rows
with gaps as (
    select c.task, c.annotator, c.label, c.reference, c.n_items, c.bias as gap, c.se
    from annotator_comparisons as c
    inner join tasks as t using (task)
    where
        c.dimension = 'all' and c.label = coalesce(t.positive, c.label)
        and (t.scale = 'nominal' or t.positive is not null)
    union all
    select
        c.task, c.rater as annotator, null as label, c.reference, c.n_items,
        c.standard_shift as gap, coalesce(c.se * ratio(c.standard_shift, c.shift), 0) as se
    from scale_comparisons as c
    inner join tasks as t using (task)
    where c.dimension = 'all' and not c.is_system and t.positive is null
)

select
    g.task, g.annotator, g.label,
    max(g.gap) filter (where g.reference = 'peers') as peer_gap,
    max(g.se) filter (where g.reference = 'peers') as peer_se,
    max(g.gap) filter (where g.reference = 'gold') as gold_gap,
    max(g.se) filter (where g.reference = 'gold') as gold_se,
    alarm_z(count(*) over (partition by t.is_primary)) as z,
    t.task_no, t.question_no
from gaps as g
inner join tasks as t using (task)
cross join settings as s
where g.n_items >= s.min_items
group by g.task, g.annotator, g.label, t.task_no, t.question_no, t.is_primary
