-- Gold seldom overrules the annotators' majority. It is a note unless annotators agree with gold
-- less than with each other, as they would not if their own slips were the cause.
-- Severity: warning
-- Expect: <= max_overruled
-- See: report adjudication
-- Rank: 58
-- Applies: exists (from adjudication join tasks using (task), settings
--   where n_majorities >= min_items and (scale = 'nominal' or positive is not null))
-- Skipped: no nominal or binary task has min_items items with both a gold label and a majority
with gold_shares as (
    select
        v.task_no,
        avg(coalesce(p.n_votes, 0) / v.n_ratings) as share,
        stddev_pop(coalesce(p.n_votes, 0) / v.n_ratings) / sqrt(count(*)) as se
    from item_votes as v
    left join pattern_votes as p
        on v.task_no = p.task_no and v.pattern_no = p.pattern_no and v.gold_no = p.label_no
    where v.gold_no is not null and v.n_ratings > 1
    group by v.task_no
)

select
    a.task as key,
    a.overruled_rate as value,
    (
        select list(k.item_id)
        from item_votes as v
        inner join vote_patterns as p on v.task_no = p.task_no and v.pattern_no = p.pattern_no
        inner join item_keys as k on v.item_no = k.item_no
        where
            v.task_no = t.task_no and p.majority_no != v.gold_no
            and a.overruled_rate > s.max_overruled
    ) as subjects,
    concat('a share of at most ', fixed(s.max_overruled)) as expected,
    fixed(a.overruled_rate) as found,
    format(
        'Gold overrules the majority on {:,} of {} for {}.',
        a.n_overruled,
        counted(a.n_majorities, 'item'),
        a.task
    ) as message,
    if(g.share + g.se < 1 - m.observed, 'warning', 'info') as severity
from adjudication as a
inner join tasks as t using (task)
anti join gold_origins as o on a.task = o.task
left join gold_shares as g on t.task_no = g.task_no
left join (agreement_sums as m inner join slices as w using (slice_no))
    on
        t.task_no = m.task_no and w.dimension = 'all' and m.family = 'observed'
        and m.metric = 'nominal'
cross join settings as s
where
    a.dimension = 'all' and a.n_majorities >= s.min_items and t.is_primary
    and (t.scale = 'nominal' or t.positive is not null)
order by value desc, key asc
