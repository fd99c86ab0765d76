"""Tasks, lexicons, licences and users' checks."""
