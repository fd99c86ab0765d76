-- What does each place say about the licence?
-- Row: one statement.
-- .place: where the statement is made
-- .stated: the licence as written there
-- .spdx: its SPDX id or expression; NULL if it has none
-- .kind: spdx, custom (terms of its own) or none
create table licences (
    scope varchar, place varchar, stated varchar, spdx varchar, kind varchar, url varchar,
    checked varchar
)
