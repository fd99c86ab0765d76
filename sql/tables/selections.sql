-- Which systems chose which items?
-- Row: one system that helped to choose one slice.
-- .selector: the system's name
-- .falsified_within: gaps up to this size, for all systems, falsify a selection effect
-- .supported_above: gaps above this, for the selectors alone, support it
create table selections (
    dimension varchar, slice varchar, selector varchar, falsified_within double,
    supported_above double
)
