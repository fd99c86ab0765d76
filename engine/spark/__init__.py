"""Run the row-level SQL on Spark."""
