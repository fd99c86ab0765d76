-- Which distinct texts share much of their own wording?
-- Row: one pair of whole texts, or of texts in one field.
-- Formula: pairs are proposed through a sample of each text's shingles, then measured on all.
-- Needs: duplicates
-- Build: scratch
-- Every text keeps its 12 lowest hashes and one in eight of the rest, so overlaps sample alike.
with samples as (
    select
        field_no, item_no,
        unnest(list_distinct(list_concat(
            list_sort(own)[1:12], list_filter(own, lambda shingle: shingle % 8 = 0)
        ))) as shingle
    from own_shingles
),

repeated as (
    select field_no, shingle from samples
    group by field_no, shingle
    having count(*) > 1
),

postings as (
    select s.field_no, list_sort(list(s.item_no)) as holders
    from samples as s
    inner join repeated using (field_no, shingle)
    group by s.field_no, s.shingle
),

neighbours as (
    select
        field_no,
        unnest(holders) as item_no_a,
        unnest(list_transform(
            range(len(holders)), lambda place: list_slice(holders, place + 2, place + 9)
        )) as followers
    from postings
),

proposed as (
    select field_no, item_no_a, item_no_b
    from (select field_no, item_no_a, unnest(followers) as item_no_b from neighbours) as pairs
    group by field_no, item_no_a, item_no_b
    having count(*) >= 2
),

measured as (
    select
        p.field_no, p.item_no_a, p.item_no_b,
        a.text_key as text_key_a,
        b.text_key as text_key_b,
        len(list_intersect(a.own, b.own)) as n_shared,
        ratio(n_shared, least(len(a.own), len(b.own))) as similarity,
        list_transform(
            string_split(a.joined_fields, chr(30)), lambda field: list_distinct(plain_words(field))
        ) as fields_a,
        list_transform(
            string_split(b.joined_fields, chr(30)), lambda field: list_distinct(plain_words(field))
        ) as fields_b,
        -- Jaccard's index, as one shared word would be most of a short field.
        list_min(list_transform(
            range(1, len(fields_a) + 1),
            lambda i: ratio(
                len(list_intersect(fields_a[i], fields_b[i])),
                len(list_distinct(list_concat(fields_a[i], fields_b[i])))
            )
        )) as least_field_similarity
    from proposed as p
    inner join own_shingles as a on p.field_no = a.field_no and p.item_no_a = a.item_no
    inner join own_shingles as b on p.field_no = b.field_no and p.item_no_b = b.item_no
)

select
    m.field_no, m.item_no_a, m.item_no_b, m.text_key_a, m.text_key_b, m.similarity, m.n_shared,
    if(m.similarity >= k.min_similarity, 'near', 'passage') as kind
from measured as m
cross join settings as k
where
    -- Items with several text fields often share one, such as a premise, on purpose.
    coalesce(m.least_field_similarity, 1) >= 2 / 3
    and (
        (m.n_shared >= 5 and m.similarity >= k.min_similarity)
        or (m.n_shared >= 20 and m.similarity >= 0.1)
    )
