-- Which items are released only on conditions?
-- Row: one statement about one slice.
create table access_terms (
    dimension varchar, slice varchar, access varchar, url varchar, checked varchar
)
