-- How do each rater's values on an ordered scale compare with the reference's?
-- Row: one annotator or system in one slice. The reference is gold; without a gold file it is the
-- mean of the other ratings. Values are measured from the scale's lowest point.
-- .own_sum: the sum of the rater's values
-- .reference_sum: the sum of the reference's
-- .own_squares: the sum of the squares of the rater's values
-- .reference_squares: the sum of the squares of the reference's
-- .products: the sum of their products
with points as (
    select
        l.task_no,
        l.label_no,
        t.has_gold,
        l.scale_value - min(l.scale_value) over (partition by l.task_no) as x
    from task_labels as l
    inner join tasks as t on l.task_no = t.task_no
    where t.scale != 'nominal'
),

profile_totals as (
    select v.task_no, v.profile_no, max(v.n_ratings) as n_ratings, sum(v.n_votes * p.x) as total
    from profile_votes as v
    inner join points as p on v.task_no = p.task_no and v.label_no = p.label_no
    group by v.task_no, v.profile_no
),

given as (
    select task_no, cell_no, gold_no, profile_no, rater_no, label_no, n_ratings, 1 as n_own
    from rating_groups
    where rater_no > 0
    union all
    select
        a.task_no, a.cell_no, v.gold_no, v.profile_no, a.rater_no, a.label_no, 1 as n_ratings,
        0 as n_own
    from answers as a
    inner join item_votes as v on a.task_no = v.task_no and a.item_no = v.item_no
    where a.source_no >= 2
),

compared as (
    select
        g.task_no,
        g.cell_no,
        g.rater_no,
        g.n_ratings as n,
        own.x,
        if(own.has_gold, gold.x, ratio(t.total - g.n_own * own.x, t.n_ratings - g.n_own)) as y
    from given as g
    inner join points as own on g.task_no = own.task_no and g.label_no = own.label_no
    left join points as gold on g.task_no = gold.task_no and g.gold_no = gold.label_no
    left join profile_totals as t on g.task_no = t.task_no and g.profile_no = t.profile_no
)

select
    t.task,
    s.dimension,
    s.slice,
    r.rater,
    r.is_system,
    cast(sum(c.n) as bigint) as n_items,
    sum(c.n * c.x) as own_sum,
    sum(c.n * c.y) as reference_sum,
    sum(c.n * c.x * c.x) as own_squares,
    sum(c.n * c.y * c.y) as reference_squares,
    sum(c.n * c.x * c.y) as products
from compared as c
inner join tasks as t on c.task_no = t.task_no
inner join sliced_cells as s on c.cell_no = s.cell_no
inner join raters as r on c.rater_no = r.rater_no
where c.y is not null
group by t.task, s.dimension, s.slice, r.rater, r.is_system
