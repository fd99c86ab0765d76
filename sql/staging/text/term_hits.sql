-- Which lexicon terms does each text hold?
-- Row: one term in one item. Words are looked up by their opening letters, so the cost does not
-- grow with the number of terms; only phrases go back to the text.
-- Build: stored
-- Needs: rows
with terms as (
    select
        lexicon, term,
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

words as (
    select
        x.item_no, x.is_gated, o.n_letters,
        unnest(string_split(spaced_words(x.text), ' ')) as word
    from item_texts as x
    cross join opening as o
),

keyed_terms as (
    select t.*, left(t.first_word, o.n_letters) as first_letters
    from terms as t
    cross join opening as o
),

begun as (
    select distinct w.item_no, w.is_gated, t.lexicon, t.term, t.is_phrase, t.needle
    from words as w
    inner join keyed_terms as t on left(w.word, w.n_letters) = t.first_letters
    where if(t.is_open_ended, starts_with(w.word, t.first_word), w.word = t.first_word)
),

phrase_texts as (
    select x.item_no, concat(' ', spaced_words(x.text), ' ') as spaced
    from item_texts as x
    where x.item_no in (
        select b.item_no from begun as b
        where b.is_phrase
    )
)

select item_no, lexicon, term, is_gated
from begun
where not is_phrase
union all
select b.item_no, b.lexicon, b.term, b.is_gated
from begun as b
inner join phrase_texts as x using (item_no)
where b.is_phrase and contains(x.spaced, b.needle)
