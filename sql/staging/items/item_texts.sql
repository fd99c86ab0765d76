-- Which items have text to read, public or gated?
-- Row: one such item. Gated text takes the place of a public one that differs, such as "[removed]".
select i.item_no, i.item_id, i.combination_no, i.text_group, i.text, i.span, false as is_gated
from item_index as i
left join gated_texts as g using (item_id)
where i.text is not null and (g.text is null or i.text = g.text)
union all
select
    i.item_no, i.item_id, i.combination_no, i.text_group, g.text,
    coalesce(g.span, i.span) as span,
    true as is_gated
from item_index as i
inner join gated_texts as g using (item_id)
where i.text is distinct from g.text
