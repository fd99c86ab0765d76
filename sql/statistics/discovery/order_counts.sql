-- How do the gold labels fall over the rows of the file, and over the ids?
-- Row: one value and label in one of five folds, as in feature_counts. Each split is taken alone.
-- Formula: a stretch is a tenth of the items, or less so that there are two for each label. A cycle
-- is the remainder after dividing by the number of labels, which finds labels that take turns.
-- Needs: shortcuts
-- Build: stored
-- .kind: always order
-- .value: the stretch or the remainder, from 0
-- .fold: 0 to 4
-- .n_independent: the items left when each shared text counts once
with splits as (
    select c.combination_no, s.split
    from combination_slices as c
    inner join split_parts as s using (dimension, slice)
),

placed as (
    select
        l.task, l.label, l.n_labels, s.split, c.fold, c.is_representative,
        greatest(10, 2 * l.n_labels) as n_stretches,
        count(*) over own as n_all,
        -- Items that were gathered from rows of ratings have no place in a file.
        if(i.is_gathered, null, row_number() over (own order by g.item_no) - 1) as row_place,
        -- By the letters first, so that "pos7" is beside "pos10" and not "neg7".
        row_number() over (
            own order by
                regexp_replace(i.item_id, '[0-9]+', '', 'g'), length(i.item_id), i.item_id
        ) - 1 as id_place,
        try_cast(regexp_extract(i.item_id, '([0-9]{1,18})[^0-9]*$', 1) as bigint) as id_number
    from item_gold as g
    inner join tasks as t using (task_no)
    inner join task_labels as l on g.task_no = l.task_no and g.gold_no = l.label_no
    inner join item_index as i on g.item_no = i.item_no
    inner join text_clusters as c on g.item_no = c.item_no
    left join splits as s on g.combination_no = s.combination_no
    where t.is_primary
    window own as (partition by g.task_no, s.split)
),

features as (
    select
        p.task, p.label, p.split, p.fold, p.is_representative,
        unnest(['row order', 'row cycle', 'id order', 'id cycle']) as feature,
        unnest([
            p.row_place * p.n_stretches // p.n_all, p.row_place % p.n_labels,
            p.id_place * p.n_stretches // p.n_all, p.id_number % p.n_labels
        ]) as place
    from placed as p
    cross join settings as k
    where p.n_all >= k.min_items
),

tallied as (
    select
        task, split, feature, place, fold, label,
        count(*) as n_items,
        count(*) filter (where is_representative) as n_independent
    from features
    where place is not null
    group by all
)

select
    task,
    'order' as kind,
    concat_ws(' in ', feature, split) as feature,
    cast(place as varchar) as value,
    fold, label, n_items, n_independent
from tallied
