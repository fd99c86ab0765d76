-- How much data does each task have, and can its annotator pairs be tabulated?
-- Row: one task.
-- .n_rating_pairs: pairs of ratings on the same item
-- .has_pairs: false without annotator ids, or past the limit on annotator pairs
with totals as (
    select
        task_no,
        sum(n_items * n_ratings) as n_ratings,
        sum(n_items * n_ratings * (n_ratings - 1)) / 2 as n_rating_pairs
    from item_groups
    group by task_no
),

scales as (
    select
        task_no,
        count(*) as n_labels
    from task_labels
    group by task_no
),

pool as (
    select count(distinct rater_no) as n_annotators from rating_groups
    where rater_no != nobody()
)

select
    t.task_no, s.n_labels, p.n_annotators,
    cast(t.n_ratings as bigint) as n_ratings,
    cast(t.n_rating_pairs as bigint) as n_rating_pairs,
    p.n_annotators > 0
    and least(t.n_rating_pairs, p.n_annotators * (p.n_annotators - 1) / 2)
    <= greatest(k.max_annotator_pairs, 3 * t.n_ratings)
    and t.n_rating_pairs <= greatest(40 * k.max_annotator_pairs, 100 * t.n_ratings) as has_pairs
from totals as t
inner join scales as s using (task_no)
cross join pool as p
cross join settings as k
