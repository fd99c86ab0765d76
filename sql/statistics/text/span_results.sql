-- Does each item's evidence hold up?
-- Row: one item that has text, and has a span cell or is a positive of the first task.
-- .cell_format: json, python (a Python literal), plain, unparsable or empty
-- .text_match: exact, loose (ignoring case, spacing and punctuation) or absent; NULL if unparsed
-- .problem: unparsable, not in text, loose match, mixed format (a Python literal among JSON
--   lists) or no span; NULL if there is none
select
    item_id, cell_format, text_match,
    case
        when cell_format = 'unparsable' then 'unparsable'
        when cell_format = 'empty' then 'no span'
        when text_match = 'absent' then 'not in text'
        when text_match = 'loose' then 'loose match'
        when cell_format = 'python' and bool_or(cell_format = 'json') over () then 'mixed format'
    end as problem
from span_checks
