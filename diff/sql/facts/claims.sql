-- What does the paper claim?
select null as item_id, claim as subject, printed as value
from claims
