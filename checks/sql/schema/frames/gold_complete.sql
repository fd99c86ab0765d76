-- The first few distinct gold labels, with NULL for a column that has an empty cell.
(
    select distinct task as key, label from gold_counts
    order by key, label limit 100
)
union
select subject as key, null as label from fault_counts
where fault = 'missing_gold'
