-- Which thresholds and design declarations does the manifest set?
-- Row: one key that it sets. The view `settings` adds the defaults.
-- .name: the manifest's key
-- .value: its value; 1 or 0 for true or false
create table declared_settings (name varchar, value double)
