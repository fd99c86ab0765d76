"""Canned reports, and the forms in which rows and findings are shown."""
