-- Which pairs of annotators hardly ever differ, and how often would they be expected to?
-- Row: one pair on one [[tasks]] entry that differs on at most 5% of their labels.
-- Formula: the expected rate is the least of three: each one's rate of differing from their median
-- other partner (or from gold, if they have none), and the pair's rate by chance. A partner who is
-- at chance, or in a group that is meant to differ from theirs, sets no standard.
-- .n_labels: labels that both gave: one for each item, and each category of a multi-valued column
-- .n_differing: those on which they differ
-- .n_expected: those on which independent work would be expected to
with by_label as (
    select
        task_no, annotator, partner, label_no,
        sum(n_items) as n_given,
        sum(if(label_no = partner_label_no, 0, n_items)) as n_differing
    from rating_pairs
    group by all
),

by_task as (
    select
        task_no, annotator, partner,
        sum(n_given) as n_shared,
        sum(n_differing) as n_differing,
        n_shared - sum(n_given * n_given) / n_shared as n_by_chance
    from by_label
    group by all
),

sides as (
    select
        t.question_no, p.annotator, p.partner,
        cast(max(p.n_shared) as bigint) as n_items,
        cast(sum(p.n_shared) as bigint) as n_labels,
        cast(sum(p.n_differing) as bigint) as n_apart,
        sum(p.n_by_chance) as n_by_chance
    from by_task as p
    inner join tasks as t using (task_no)
    group by t.question_no, p.annotator, p.partner
    having max(p.n_shared) >= (select k.min_items from settings as k)
),

standards as (
    select
        s.question_no, s.annotator,
        -- The lowest rate is the close pair's own, so this is the lower median of the rest.
        list_sort(list(s.n_apart / s.n_labels))[2 + (count(*) - 2) // 2] as rate
    from sides as s
    anti join annotator_standing as j
        on
            s.question_no = j.question_no and s.partner = j.annotator and j.dimension = 'all'
            and j.is_at_chance
    left join differing_groups as own on s.annotator = own.annotator
    left join differing_groups as other on s.partner = other.annotator
    where own.group_name is not distinct from other.group_name
    group by s.question_no, s.annotator
    having count(*) > 1
),

errors as (
    select t.question_no, k.annotator, 1 - mean_by(k.accuracy, k.n_items) as rate
    from annotator_kappas as k
    inner join tasks as t using (task)
    anti join differing_groups using (annotator)
    where k.dimension = 'all' and k.reference = 'gold'
    group by t.question_no, k.annotator
)

select
    q.question,
    least(s.annotator, s.partner) as annotator_a,
    greatest(s.annotator, s.partner) as annotator_b,
    s.n_items, s.n_labels, s.n_apart as n_differing,
    least(min(s.n_by_chance), s.n_labels * coalesce(min(coalesce(d.rate, e.rate)), 0))
        as n_expected,
    s.question_no
from sides as s
inner join questions as q using (question_no)
left join standards as d on s.question_no = d.question_no and s.annotator = d.annotator
left join errors as e on s.question_no = e.question_no and s.annotator = e.annotator
where s.n_apart <= s.n_labels / 20
group by q.question, annotator_a, annotator_b, s.n_items, s.n_labels, s.n_apart, s.question_no
