-- Where do labels come from?
-- Row: gold (0), the annotations (1) or one predictions entry (2 and up).
create table sources (source_no integer, role varchar, file varchar)
