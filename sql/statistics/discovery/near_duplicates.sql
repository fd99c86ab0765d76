-- Which items repeat each other's text, and does it matter?
-- Row: one pair of items.
-- .item_a: the item whose id sorts first
-- .item_b: the other
-- .kind: exact, near (from min_similarity) or passage (20 shingles and a tenth of the text)
-- .has_conflict: whether their gold labels differ on the first task
-- .crosses_splits: whether they are in different splits
-- .is_by_design: whether the manifest says that they share a text on purpose
-- .is_contrast: whether they are near, with different labels and a change of words that may decide
--   the label. A text that only extends the other is no such change
with described as (
    select
        i.item_no, i.item_id, i.text_group, g.gold_no,
        lower(i.text) as wording,
        nullif(label_key(split_part(i.slice_values, chr(31), d.first_column)), '') as split
    from item_rows as i
    left join item_gold as g on i.item_no = g.item_no and g.task_no = 0
    left join dimensions as d on d.is_split
    where i.item_no in (select unnest([o.item_no_a, o.item_no_b]) from text_overlaps as o)
)

select
    least(a.item_id, b.item_id) as item_a,
    greatest(a.item_id, b.item_id) as item_b,
    o.similarity, o.kind,
    coalesce(a.gold_no != b.gold_no, false) as has_conflict,
    coalesce(a.split != b.split, false) as crosses_splits,
    k.shared_texts or coalesce(a.text_group = b.text_group, false) as is_by_design,
    has_conflict and o.kind = 'near'
    and not coalesce(contains(a.wording, b.wording) or contains(b.wording, a.wording), false)
        as is_contrast
from text_overlaps as o
inner join described as a on o.item_no_a = a.item_no
inner join described as b on o.item_no_b = b.item_no
cross join settings as k
