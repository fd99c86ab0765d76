"""Great Expectations suites over the warehouse's views, and the findings that they give."""
