-- What share of each held-out split was seen in training?
-- Row: the whole text, or one of several fields, in one split other than the training splits.
-- Null: field, for the whole text.
-- Needs: duplicates
-- Build: stored
-- .split: the split, such as split=test
-- .field: the text column
-- .n_items: the split's items that have this text or field
-- .n_exact: those whose text is in training
-- .n_near: the others that have a near copy there, unless its label differs
-- .exact_share: n_exact / n_items
-- .near_share: n_near / n_items
-- .is_stock: whether the field has so few values that it is an instruction or a topic: one, or at
--   most one for every fifty items
with placed as (
    select t.field_no, t.item_no, t.text_key, s.split, s.part, g.gold_no
    from text_copies as t
    inner join item_index as i using (item_no)
    inner join combination_slices as c on i.combination_no = c.combination_no
    inner join split_parts as s on c.dimension = s.dimension and c.slice = s.slice
    left join item_gold as g on t.item_no = g.item_no and g.task_no = 0
),

trained as (
    select distinct field_no, text_key, gold_no from placed
    where part = 'train'
),

neighbours as (
    select
        field_no,
        unnest([text_key_a, text_key_b]) as text_key,
        unnest([text_key_b, text_key_a]) as other_key
    from alike_texts
    where kind = 'near'
),

nearly_trained as (
    select distinct n.field_no, n.text_key, t.gold_no
    from neighbours as n
    inner join trained as t on n.field_no = t.field_no and n.other_key = t.text_key
),

held_out as (
    select
        p.split, p.field_no,
        exists(
            select 1 from trained as t
            where t.field_no = p.field_no and t.text_key = p.text_key
        ) as is_exact,
        exists(
            select 1 from nearly_trained as n
            where
                n.field_no = p.field_no and n.text_key = p.text_key
                and (p.field_no > 0 or coalesce(n.gold_no = p.gold_no, true))
        ) as is_near
    from placed as p
    where p.part != 'train' and exists (select 1 from trained)
),

variety as (
    select
        field_no,
        field_no > 0 and count(distinct text_key) <= greatest(1, count(*) / 50) as is_stock
    from placed
    group by field_no
)

select
    h.split, f.field,
    count(*) as n_items,
    count(*) filter (where h.is_exact) as n_exact,
    count(*) filter (where h.is_near and not h.is_exact) as n_near,
    ratio(n_exact, count(*)) as exact_share,
    ratio(n_near, count(*)) as near_share,
    v.is_stock
from held_out as h
inner join variety as v using (field_no)
left join text_fields as f using (field_no)
group by h.split, f.field, v.is_stock
