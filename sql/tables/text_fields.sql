-- Which columns make up an item's text?
-- Row: one text field.
-- .field_no: its place in the manifest, from 1
-- .field: the column's name
create table text_fields (field_no integer, field varchar)
