-- What can be seen of each item without reading it?
-- Row: one feature of one item. Features of the text use public texts only.
-- Needs: shortcuts
with surfaces as (
    select
        item_no,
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
    from (
        select
            x.item_no, x.text,
            list_filter(d.limits, lambda most: most >= length(x.text))[1] as length_limit
        from item_texts as x
        cross join (
            select
                quantile_disc(length(t.text), [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1])
                    as limits
            from item_texts as t
            where not t.is_gated
        ) as d
        where not x.is_gated
    ) as measured
)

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
select item_no, 'text' as kind, feature, value
from surfaces
