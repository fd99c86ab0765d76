-- Under which name is a slice compared?
create temp macro matched_slice(its_dimension, its_slice) as coalesce(
    (
        select min(s.name) from _spellings as s
        where s.kind = concat('slice ', its_dimension) and s.written = its_slice
    ),
    its_slice
);
