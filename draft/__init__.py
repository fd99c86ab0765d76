"""From a folder of files to a manifest."""
