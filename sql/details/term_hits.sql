-- Which lexicon terms does each text hold?
-- Row: one term in one item. Words are looked up by their opening letters, so the cost does not
-- grow with the number of terms; only phrases go back to the text.
with terms as (
    select
        lexicon,
        term,
        concat(' ', spaced_words(stem), case when is_prefix then '' else ' ' end) as needle,
        split_part(spaced_words(stem), ' ', 1) as first_word,
        contains(spaced_words(stem), ' ') as is_phrase,
        is_prefix and not contains(spaced_words(stem), ' ') as is_open_ended
    from lexicon_terms
),

opening as (
    select least(8, min(length(first_word)) filter (where is_open_ended)) as n_letters
    from terms
    having count(*) > 0
),

texts as (
    select x.item_no, x.is_gated, o.n_letters, concat(' ', spaced_words(x.text), ' ') as spaced
    from item_texts as x
    cross join opening as o
),

words as (
    select item_no, is_gated, n_letters, spaced, unnest(string_split(spaced, ' ')) as word
    from texts
),

keyed_terms as (
    select t.*, left(t.first_word, o.n_letters) as first_letters
    from terms as t
    cross join opening as o
)

select distinct
    w.item_no,
    t.lexicon,
    t.term,
    w.is_gated
from words as w
inner join keyed_terms as t on left(w.word, w.n_letters) = t.first_letters
where
    case
        when t.is_open_ended then starts_with(w.word, t.first_word)
        when t.is_phrase then w.word = t.first_word and contains(w.spaced, t.needle)
        else w.word = t.first_word
    end
