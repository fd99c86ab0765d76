-- Which pairs of texts are the same, or share much of their wording?
-- Row: one pair. Within a set of over nine copies, each is paired with the eight that follow it.
-- Formula: shingles are runs of three words, other than those that many texts have. Pairs are
-- proposed through a sample of each text's shingles, then measured on all of them.
-- Needs: duplicates
-- Build: stored
-- .item_no_a: the first item's number
-- .item_no_b: the other's
-- .n_shared: shingles in both
with copies as (
    select
        item_no, text_key,
        row_number() over (partition by text_key order by item_no) as turn
    from text_copies
    where field_no = 0
),

steps as (select unnest(range(1, 9)) as step)

select
    a.item_no as item_no_a,
    b.item_no as item_no_b,
    'exact' as kind,
    1e0 as similarity,
    null as n_shared
from copies as a
cross join steps as s
inner join copies as b on a.text_key = b.text_key and a.turn + s.step = b.turn
where b.turn > 1
union all
select item_no_a, item_no_b, kind, similarity, n_shared
from alike_texts
where field_no = 0
