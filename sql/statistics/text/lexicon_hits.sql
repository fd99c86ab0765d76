-- Which lexicon terms does each item's text hold?
-- Row: one term in one item.
select k.item_id, h.lexicon, h.term, h.is_gated
from term_hits as h
inner join item_keys as k using (item_no)
