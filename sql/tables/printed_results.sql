-- Which scores does the paper print?
-- Row: one cell of a results table.
-- .value: the printed number, with a percentage as a fraction; NULL if the metric is unknown
-- .half_unit: half a unit of its last printed digit
create table printed_results (
    result_no integer, source varchar, system varchar, task varchar, dimension varchar,
    slice varchar, n bigint, aggregation varchar, metric varchar, printed varchar, value double,
    half_unit double
)
