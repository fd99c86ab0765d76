"""Open, upgrade and query a warehouse, and the catalogue of the SQL files that define it."""
