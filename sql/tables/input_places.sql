-- Where was each input file? `validate` looks there for changes.
-- Row: one file of `inputs`, for each name or pattern that found it.
-- .name: the file's name within the release
-- .folder: the folder in which it was looked for
-- .path: its path within that folder
-- .pattern: the manifest's name or pattern; NULL for the manifest, a download or an option's file
-- .stamp: its size and times of change; NULL if it changed during the load
-- .warehouse_folder: where the warehouse was written
create table input_places (
    role varchar, name varchar, folder varchar, path varchar, pattern varchar, stamp varchar,
    warehouse_folder varchar
)
