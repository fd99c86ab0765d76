-- Which files was the warehouse derived from?
-- Row: one input file.
-- .name: the file's name within the release
-- .n_bytes: its size; NULL for data that stayed in a cluster
-- .sha256: its SHA-256; NULL for data that stayed in a cluster
create table inputs (role varchar, name varchar, n_bytes bigint, sha256 varchar)
