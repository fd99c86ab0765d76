-- Which values does each distinct cell hold, and which label is each?
-- Row: one value of one cell. A value matches by its text, or else by its number.
-- Build: table
with declared as (
    select
        source_no,
        question_no,
        label_key(spelling) as value_key,
        min(as_number(spelling)) as number,
        min(label) as label
    from declared_spellings
    group by source_no, question_no, label_key(spelling)
),

declared_numbers as (
    select
        source_no,
        question_no,
        number,
        min(label) as label
    from declared
    where number is not null
    group by source_no, question_no, number
    having count(distinct label) = 1
),

lists as (
    select
        s.spelling_no,
        s.source_no,
        s.question_no,
        case
            when d.value_key is not null then [s.cell]
            when regexp_matches(s.cell, '^\s*\[\s*\]\s*$') then ['']
            when parsed_list(s.cell) is not null then parsed_list(s.cell)
            when q.separator is not null
                then string_split(replace(s.cell, q.separator, chr(31)), chr(31))
            else [s.cell]
        end as cell_values
    from spellings as s
    inner join questions as q on s.question_no = q.question_no
    left join declared as d
        on
            s.source_no = d.source_no and s.question_no = d.question_no
            and label_key(s.cell) = d.value_key
),

parts as (
    select
        spelling_no,
        source_no,
        question_no,
        array_length(cell_values) as n_values,
        unnest(cell_values) as written
    from lists
),

keyed as (
    select
        spelling_no,
        source_no,
        question_no,
        n_values,
        stripped(coalesce(written, '')) as written,
        label_key(coalesce(written, '')) as value_key,
        as_number(written) as number
    from parts
)

select
    k.spelling_no,
    k.source_no,
    k.question_no,
    k.written,
    k.value_key = '' and d.label is null as is_empty,
    d.value_key is not null and d.label is null as is_unscored,
    case
        when k.n_values > 1 and q.separator is null then null
        when d.value_key is not null then d.label
        when n.label is not null then n.label
        when not q.is_open or k.value_key = '' then null
        when q.scale = 'nominal' then k.value_key
        when q.scale != 'ratio' or k.number >= 0 then label_key(cast(k.number as varchar))
    end as label
from keyed as k
inner join questions as q on k.question_no = q.question_no
left join declared as d
    on k.source_no = d.source_no and k.question_no = d.question_no and k.value_key = d.value_key
left join declared_numbers as n
    on k.source_no = n.source_no and k.question_no = n.question_no and k.number = n.number
