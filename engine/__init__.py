"""Build a warehouse: run the loaders, then the SQL, then the analyses."""
