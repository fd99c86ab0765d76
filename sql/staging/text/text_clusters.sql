-- Which items are not independent of each other?
-- Row: one item. Items share a cluster if they share the declared text group, or else their text.
-- Needs: shortcuts
-- Build: scratch
with clustered as (
    select item_no, hash(coalesce(text_group, lower(text), item_id)) as cluster
    from item_index
)

select
    item_no,
    cast(cluster % 5 as integer) as fold,
    item_no = min(item_no) over (partition by cluster) as is_representative
from clustered
