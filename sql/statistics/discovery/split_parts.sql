-- What is each split for?
-- Row: one split.
-- .split: the split as messages name it, such as split=dev
-- .part: train, dev or test if its name says so, and otherwise its name
select
    s.dimension, s.slice,
    concat(s.dimension, '=', s.slice) as split,
    case
        when regexp_matches(lower(s.slice), '(^|[^a-z])(train|trn)') then 'train'
        when regexp_matches(lower(s.slice), '(^|[^a-z])(dev|val)') then 'dev'
        when regexp_matches(lower(s.slice), '(^|[^a-z])(test|eval)') then 'test'
        else s.slice
    end as part
from slices as s
inner join dimensions as d using (dimension)
where d.is_split and s.slice != '(missing)'
