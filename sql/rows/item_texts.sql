-- Which items have text to read, public or gated?
-- Row: one such item.
select item_no, item_id, cell_no, text_group, text, span, false as is_gated
from item_index
where text is not null
union all
select
    i.item_no,
    i.item_id,
    i.cell_no,
    i.text_group,
    g.text,
    coalesce(g.span, i.span) as span,
    true as is_gated
from item_index as i
inner join gated_texts as g on i.item_id = g.item_id
where i.text is null and g.text is not null
