-- What do these texts have in common with those that differ only in how an id in them is spelt?
select
    text,
    parts_key(trim(regexp_replace(text, '[\s/:=*|()]+', ' ', 'g')), ' ') as text_key
from _texts
