-- Which texts are the same, case, spacing and punctuation aside?
-- Row: one item with text, with its place among its copies.
-- Needs: duplicates
-- Build: table
with worded as (
    select item_no, text, plain_words(text) as words
    from item_texts
),

shingled as (
    select
        item_no,
        md5_number(if(len(words) = 0, text, array_to_string(words, ' '))) as text_key,
        list_transform(words, lambda word: hash(word)) as codes
    from worded
)

select
    item_no,
    text_key,
    list_distinct(list_transform(
        range(1, len(codes) - 1),
        lambda i: hash(codes[i] // 3 + codes[i + 1] // 5 + codes[i + 2] // 7)
    )) as shingles
from shingled
