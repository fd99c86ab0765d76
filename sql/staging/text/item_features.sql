-- What can be seen of each item without reading it?
-- Row: one feature of one item. Features of the text use public texts only.
-- Needs: shortcuts
with texts as not materialized (
    select x.item_no, '' as field, x.text, c.fold, c.is_representative
    from item_texts as x
    inner join text_clusters as c using (item_no)
    where not x.is_gated
    union all
    select item_no, field, text, fold, is_representative
    from field_texts
    where not is_gated
),

deciles as (
    select
        field,
        quantile_disc(length(text), [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]) as limits
    from texts
    group by field
),

measured as (
    select x.*, list_filter(d.limits, lambda most: most >= length(x.text))[1] as length_limit
    from texts as x
    inner join deciles as d using (field)
),

surfaces as (
    select
        item_no, field, fold, is_representative,
        unnest([
            'letter case', 'length', 'question mark', 'exclamation mark', 'quotation mark',
            'closing punctuation', 'digits'
        ]) as feature,
        unnest([
            case
                when text = lower(text) then 'all lower case'
                when text = upper(text) then 'all upper case'
                else 'mixed case'
            end,
            format('{:,} characters or fewer', length_limit),
            if(contains(text, '?'), 'has a question mark', 'no question mark'),
            if(contains(text, '!'), 'has an exclamation mark', 'no exclamation mark'),
            if(regexp_matches(text, '["“”«»]'), 'has a quotation mark', 'no quotation mark'),
            if(
                regexp_matches(right(rtrim(text), 3), '[.!?。]["''”’)]*$'),
                'ends with a stop',
                'ends with no stop'
            ),
            if(regexp_matches(text, '[0-9]'), 'has a digit', 'no digit')
        ]) as value
    from measured
),

of_items as (
    select i.item_no, 'slice' as kind, s.dimension as feature, s.slice as value
    from item_index as i
    inner join combination_slices as s using (combination_no)
    inner join dimensions as d using (dimension)
    where d.first_column is not null and d.second_column is null
    union all
    select
        item_no,
        'text' as kind,
        'text present' as feature,
        if(text is null, 'no text', 'has text') as value
    from item_index
    where exists (select 1 from item_texts)
    union all
    select item_no, 'pair' as kind, feature, value
    from field_pairs
)

select f.item_no, f.kind, f.feature, f.value, c.fold, c.is_representative
from of_items as f
inner join text_clusters as c using (item_no)
union all
select
    item_no,
    if(field = '', 'text', 'field') as kind,
    concat_ws(' in ', feature, nullif(field, '')) as feature,
    value, fold, is_representative
from surfaces
