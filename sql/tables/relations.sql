-- Which tables, views and macros did labelaudit make?
-- Row: one of them.
-- .name: its name
-- .topic: what it is about; 'internal' if it is not documented
-- .needs: the analyses that must have run for it to hold anything
-- .columns: its columns, which are quicker to read here than from a view
create table relations (name varchar, topic varchar, needs varchar[], columns varchar[])
