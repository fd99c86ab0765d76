-- How do two fields of an item compare on the surface?
-- Row: one feature of two public fields of one item, among its first four fields.
-- Needs: shortcuts
with worded as (
    select
        item_no, field_no, field,
        list_distinct(plain_words(text)) as words,
        regexp_matches(
            lower(text),
            '\b(no|not|never|none|nobody|nothing|nowhere|neither|nor|cannot|without)\b|n[''’]t\b'
        ) as is_negated
    from field_texts
    where not is_gated and field_no <= 4
)

select
    a.item_no,
    unnest([
        format('word overlap of {} and {}', a.field, b.field),
        format('mismatch of negation between {} and {}', a.field, b.field)
    ]) as feature,
    unnest([
        list_extract(
            [
                'under 20% shared', '20 to 40% shared', '40 to 60% shared', '60 to 80% shared',
                'over 80% shared', 'all words shared'
            ],
            1 + cast(floor(5 * overlap(a.words, b.words)) as integer)
        ),
        if(a.is_negated = b.is_negated, 'both or neither negated', 'only one negated')
    ]) as value
from worded as a
inner join worded as b on a.item_no = b.item_no and a.field_no < b.field_no
