-- What did the warehouse hold when its load ended? A later load looks here for edits.
-- Row: one table, view or macro.
-- .name: its name
-- .checksum: of its comment, and of a table's columns and rows
-- .hash_probe: DuckDB's hash of fixed values, which shows whether a later DuckDB hashes alike
create table checksums (name varchar, checksum varchar, hash_probe varchar)
