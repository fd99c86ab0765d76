-- Which release is this, and what built the warehouse?
-- Row: the release.
-- .name: the manifest's name for the release
-- .title: the release's title
-- .version: the revision or version that was loaded
-- .credit: who made the release
-- .format_version: the version of the stored tables' layout
-- .definitions: a checksum of the SQL that made the stored views
-- .engine: where the row-level SQL ran: duckdb or spark
-- .has_gated_text: whether the warehouse holds text that must not be shown
create table release (
    name varchar, title varchar, version varchar, credit varchar, format_version integer,
    engine varchar, has_gated_text boolean, definitions varchar
)
