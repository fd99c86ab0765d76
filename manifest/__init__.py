"""The description of a release: its sections, and their validation."""
