-- What does the paper say, and what did its query return?
-- Row: one claim.
-- .claim_no: its place in the manifest
-- .quantity: equal for claims about the same thing
-- .low: the least value that the printed one stands for; NULL if unbounded
-- .high: the greatest such value; NULL if unbounded
-- .is_strict: whether the bound itself is excluded
-- .view_name: the view that the claim reads, if it has no query of its own
-- .column_name: the column that it reads
-- .query: the SELECT that gave the computed value
create table claims (
    claim varchar, source varchar, about varchar, printed varchar, quantity varchar, low double,
    high double, is_strict boolean, view_name varchar, column_name varchar, dimension varchar,
    slice varchar, query varchar, computed double, note varchar, claim_no integer
)
