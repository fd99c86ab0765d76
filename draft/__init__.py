"""From a stranger's files to a manifest: propose readings, and test them on the data."""
