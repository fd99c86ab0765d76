-- Which tables, views and macros did labelaudit make?
-- Row: one of them.
-- .name: its name
-- .topic: the folder of its SQL file
-- .needs: the analyses that must have run for it to hold anything
create table relations (name varchar, topic varchar, needs varchar[])
