-- Which texts are the same, case, spacing and punctuation aside?
-- Row: one item's whole text, as field 0. Where there are splits, also each of several fields.
-- Needs: duplicates
-- Build: scratch
with texts as (
    select item_no, 0 as field_no, text from item_texts
    union all
    select item_no, field_no, text
    from field_texts
    where is_filled(text) and (select bool_or(d.is_split) from dimensions as d)
),

worded as (
    select
        item_no, field_no, text,
        -- Signs and emoji stay: they can be all that tells two labels apart.
        trim(regexp_replace(
            lower(composed(text)), '[\s.,;:!?"''“”‘’…]{2,}|[\t\n.,;:!?"''“”‘’…]', ' ', 'g'
        )) as bare,
        list_transform(plain_words(text), lambda word: hash(word)) as codes
    from texts
)

select
    item_no, field_no,
    md5_number(if(bare = '', text, bare)) as text_key,
    case when contains(text, chr(30)) then text end as joined_fields,
    list_distinct(list_transform(
        range(1, len(codes) - 1),
        lambda i: hash(codes[i] // 3 + codes[i + 1] // 5 + codes[i + 2] // 7)
    )) as shingles
from worded
