-- Some annotator gave each item's gold label.
-- Severity: info
-- Expect: <= 0
-- See: report review
-- Rank: 57
-- Minor: gold labels that no annotator chose
-- Applies: exists (from adjudication join tasks using (task)
--   where n_unchosen is not null and (scale = 'nominal' or positive is not null))
-- Skipped: it needs gold and annotations on a nominal or binary task
with examples as (
    select t.task, list(k.item_id order by k.item_id) as item_ids
    from (
        select v.task_no, v.item_no
        from item_votes as v
        where
            v.gold_no is not null and v.n_ratings > 0
            and not exists (
                select 1 from pattern_votes as p
                where
                    p.task_no = v.task_no and p.pattern_no = v.pattern_no and p.label_no = v.gold_no
            )
    ) as u
    inner join tasks as t using (task_no)
    inner join item_keys as k using (item_no)
    group by t.task
)

select
    a.task as key,
    a.n_unchosen as value,
    e.item_ids as subjects,
    'a vote for every gold label' as expected,
    coalesce(first_few(e.item_ids, 10, a.n_unchosen), counted(a.n_unchosen, 'item')) as found,
    concat(
        'No annotator chose the gold ', a.task, ' of ', counted(a.n_unchosen, 'item'),
        case when e.item_ids is not null then ': ' || first_few(e.item_ids, 2, a.n_unchosen) end,
        '.'
    ) as message
from adjudication as a
inner join tasks as t using (task)
left join examples as e on a.task = e.task
where
    a.dimension = 'all' and a.n_unchosen is not null and t.is_primary
    and (t.scale = 'nominal' or t.positive is not null)
order by a.n_unchosen desc, key asc
