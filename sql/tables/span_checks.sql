-- Does each evidence cell parse, and are its spans in the text?
-- Row: one item that has text and a span cell.
-- Needs: rows
-- .cell_format: json, python (a Python literal), plain, unparsable or empty
-- .text_match: exact, loose (ignoring case, spacing and punctuation) or absent; NULL if unparsed
create table span_checks (item_no bigint, item_id varchar, cell_format varchar, text_match varchar)
