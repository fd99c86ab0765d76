-- What do people call a slice or a label?
-- Row: one name under [names] in the manifest.
-- .subject: the slice column or task
-- .written: the value as the files have it
-- .shown: what findings call it
create table display_names (subject varchar, written varchar, shown varchar)
