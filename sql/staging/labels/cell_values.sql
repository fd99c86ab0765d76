-- Which values does each distinct cell hold, and which label is each?
-- Row: one value of one cell. A value matches a declared spelling by its text, or else its number.
-- Build: scratch
-- .written: the value as the file has it
-- .is_unscored: whether annotators may give it although it is no label
-- .label: NULL if the value is empty, unscored or off the scale
with declared_texts as (
    select
        source_no, question_no, label_key(spelling) as value_key,
        min(as_number(spelling)) as number, min(label) as label, bool_or(is_missing) as is_missing
    from declared_spellings
    group by source_no, question_no, label_key(spelling)
),

declared_numbers as (
    select source_no, question_no, number, min(label) as label
    from declared_texts
    where number is not null
    group by source_no, question_no, number
    having count(distinct label) = 1
),

split_cells as (
    select
        c.*,
        case
            when d.value_key is not null then [c.cell]
            when regexp_matches(c.cell, '^\s*\[\s*\]\s*$') then ['']
            when parsed_list(c.cell) is not null then parsed_list(c.cell)
            when q.value_pattern is not null
                then regexp_extract_all(replace(c.cell, q.separator, chr(31)), q.value_pattern, 1)
            when q.separator is not null
                then string_split(replace(c.cell, q.separator, chr(31)), chr(31))
            else [c.cell]
        end as parts
    from distinct_label_cells as c
    inner join questions as q using (question_no)
    left join declared_texts as d
        on
            c.source_no = d.source_no and c.question_no = d.question_no
            and label_key(c.cell) = d.value_key
),

cell_parts as (
    select
        p.cell_no, p.source_no, p.role, p.question_no, p.cell, p.parts,
        -- A declared value that holds the separator gets it back, without the spaces around it.
        replace(
            regexp_replace(coalesce(p.part, ''), '\s*\x1f\s*', chr(31), 'g'),
            chr(31), coalesce(q.separator, '')
        ) as part
    from (select *, unnest(parts) as part from split_cells) as p
    inner join questions as q using (question_no)
),

written_values as (
    select
        cell_no, source_no, role, question_no, cell, array_length(parts) as n_values,
        stripped(part) as written, label_key(part) as value_key, as_number(part) as plain_number
    from cell_parts
),

formed_values as (
    select
        v.*,
        case
            when v.plain_number is null then null
            when s.is_typed and number_form(v.written) = '1.200' then '.'
            else number_form(v.written)
        end as form
    from written_values as v
    inner join sources as s on v.source_no = s.source_no
),

-- "1,200" and "1.200" are read by the rest of their column, less its codes for a missing value.
column_marks as (
    select v.source_no, v.question_no, column_mark(v.form, v.plain_number) as mark
    from formed_values as v
    left join declared_texts as d using (source_no, question_no, value_key)
    where v.form is not null and not coalesce(d.is_missing, false)
    group by v.source_no, v.question_no
),

read_values as (
    select
        v.*,
        v.form in ('1,200', '1.200') and coalesce(s.decimal_mark, m.mark) is null as is_unsettled,
        case
            when v.form in ('1,200', '1.200') and coalesce(s.decimal_mark, m.mark) = ','
                then number_in(v.written, ',')
            else v.plain_number
        end as number
    from formed_values as v
    inner join sources as s on v.source_no = s.source_no
    left join column_marks as m on v.source_no = m.source_no and v.question_no = m.question_no
)

select
    v.cell_no, v.source_no, v.role, v.question_no, v.cell, v.written,
    coalesce(d.is_missing, false) as is_missing,
    coalesce(d.is_missing or (v.value_key = '' and d.label is null), false) as is_empty,
    coalesce(not d.is_missing and d.label is null, false) as is_unscored,
    case
        when d.value_key is not null then if(d.is_missing is null, 'class or gap', null)
        when q.is_open and q.scale != 'nominal' and v.is_unsettled then 'thousands or decimals'
    end as ambiguity,
    case
        when v.n_values > 1 and q.separator is null then null
        when d.value_key is not null then d.label
        when n.label is not null then n.label
        when not q.is_open or v.value_key = '' then null
        when q.scale = 'nominal' then v.value_key
        when q.scale != 'ratio' or v.number >= 0 then label_key(cast(v.number as varchar))
    end as label
from read_values as v
inner join questions as q using (question_no)
left join declared_numbers as n using (source_no, question_no, number)
left join declared_texts as d using (source_no, question_no, value_key)
