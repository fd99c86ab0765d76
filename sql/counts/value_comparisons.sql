-- How do each rater's values on an ordered scale compare with gold's, and with the other ratings'?
-- Row: one annotator or system and reference in one slice. The peers' value is the mean of the
-- other ratings. Values are measured from the scale's lowest point.
-- .own_sum: the sum of the rater's values
-- .reference_sum: the sum of the reference's
-- .own_squares: the sum of the squares of the rater's values
-- .reference_squares: the sum of the squares of the reference's
-- .products: the sum of their products
with points as (
    select
        l.task_no, l.label_no,
        l.scale_value - min(l.scale_value) over (partition by l.task_no) as x
    from task_labels as l
    inner join tasks as t using (task_no)
    where t.scale != 'nominal'
),

pattern_totals as (
    select v.task_no, v.pattern_no, max(v.n_ratings) as n_ratings, sum(v.n_votes * p.x) as total
    from pattern_votes as v
    inner join points as p using (task_no, label_no)
    group by v.task_no, v.pattern_no
),

given as (
    select task_no, combination_no, gold_no, pattern_no, rater_no, label_no, n_ratings, 1 as n_own
    from rating_groups
    where rater_no != nobody()
    union all
    select
        a.task_no, a.combination_no, v.gold_no, v.pattern_no, a.rater_no, a.label_no,
        1 as n_ratings,
        0 as n_own
    from answers as a
    inner join item_votes as v using (task_no, item_no)
    where a.role = 'predictions'
),

compared as (
    select
        g.task_no, g.combination_no, g.rater_no, k.reference,
        g.n_ratings as n,
        own.x,
        case k.reference
            when 'gold' then gold.x
            else ratio(t.total - g.n_own * own.x, t.n_ratings - g.n_own)
        end as y
    from given as g
    cross join (values ('gold'), ('peers')) as k (reference)
    inner join points as own using (task_no, label_no)
    left join points as gold on g.task_no = gold.task_no and g.gold_no = gold.label_no
    left join pattern_totals as t on g.task_no = t.task_no and g.pattern_no = t.pattern_no
)

select
    t.task, s.dimension, s.slice, r.rater, r.is_system,
    cast(sum(c.n) as bigint) as n_items,
    sum(c.n * c.x) as own_sum,
    sum(c.n * c.y) as reference_sum,
    sum(c.n * c.x * c.x) as own_squares,
    sum(c.n * c.y * c.y) as reference_squares,
    sum(c.n * c.x * c.y) as products,
    c.reference
from compared as c
inner join tasks as t using (task_no)
inner join combination_slices as s using (combination_no)
inner join raters as r using (rater_no)
where c.y is not null
group by t.task, s.dimension, s.slice, r.rater, r.is_system, c.reference
