"""Files to base tables."""
