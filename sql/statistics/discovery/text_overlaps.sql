-- Which pairs of texts are the same, or share much of their wording?
-- Row: one pair. Within a set of over nine copies, each is paired with the eight that follow it.
-- Formula: shingles are runs of three words. Pairs are proposed through a sample of each text's
-- shingles, then measured on all of them.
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
),

steps as (select unnest(range(1, 9)) as step),

originals as (
    select t.item_no, t.shingles, string_split(t.joined_fields, chr(30)) as fields
    from text_copies as t
    inner join copies as c using (item_no)
    where c.turn = 1 and len(t.shingles) >= 6
),

-- Every text keeps its 12 lowest hashes and one in eight of the rest, so overlaps sample alike.
samples as (
    select
        item_no,
        unnest(list_distinct(list_concat(
            list_sort(shingles)[1:12], list_filter(shingles, lambda shingle: shingle % 8 = 0)
        ))) as shingle
    from originals
),

postings as (
    select shingle, list_sort(list(item_no)) as holders
    from samples
    where
        shingle in (
            select s.shingle from samples as s
            group by s.shingle
            having count(*) > 1
        )
    group by shingle
),

neighbours as (
    select
        unnest(holders) as item_no_a,
        unnest(list_transform(
            range(len(holders)), lambda place: list_slice(holders, place + 2, place + 9)
        )) as followers
    from postings
),

proposed as (
    select item_no_a, item_no_b
    from (select item_no_a, unnest(followers) as item_no_b from neighbours) as pairs
    group by item_no_a, item_no_b
    having count(*) >= 2
),

measured as (
    select
        p.item_no_a, p.item_no_b,
        len(list_intersect(a.shingles, b.shingles)) as n_shared,
        ratio(n_shared, least(len(a.shingles), len(b.shingles))) as similarity,
        list_min(list_transform(
            range(1, len(a.fields) + 1),
            lambda i: overlap(
                list_distinct(plain_words(a.fields[i])), list_distinct(plain_words(b.fields[i]))
            )
        )) as least_field_similarity
    from proposed as p
    inner join originals as a on p.item_no_a = a.item_no
    inner join originals as b on p.item_no_b = b.item_no
)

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
select
    m.item_no_a, m.item_no_b, if(m.similarity >= k.min_similarity, 'near', 'passage') as kind,
    m.similarity, m.n_shared
from measured as m
cross join settings as k
where
    -- Items with several text fields often share one, such as a premise, on purpose.
    coalesce(m.least_field_similarity, 1) >= k.min_similarity
    and (
        (m.n_shared >= 5 and m.similarity >= k.min_similarity)
        or (m.n_shared >= 20 and m.similarity >= 0.1)
    )
