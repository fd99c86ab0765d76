"""Compare two warehouses, and hold the changes to budgets."""
