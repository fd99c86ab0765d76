-- What does each field of an item say, where items have several?
-- Row: one field of one item. Items that share the declared text group, or else the field's text,
-- share a fold, and one of them stands for the rest.
-- Needs: shortcuts duplicates
-- Build: scratch
with parted as (
    select
        x.item_no, x.is_gated, x.text_group, f.field_no, f.field,
        split_part(x.text, chr(30), f.field_no) as wording
    from item_texts as x
    cross join text_fields as f
    where (select count(*) from text_fields) > 1
),

clustered as (select *, hash(coalesce(text_group, lower(wording))) as cluster from parted)

select
    item_no, is_gated, field_no, field,
    wording as text,
    cast(cluster % 5 as integer) as fold,
    item_no = min(item_no) over (partition by field_no, cluster) as is_representative
from clustered
