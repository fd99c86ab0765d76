-- What is left of each distinct text without its boilerplate, such as an instruction or a template?
-- Row: one distinct text that is long enough to compare, under the first item that has it.
-- Formula: a shingle is boilerplate if ten distinct texts have it, and one text in 200. Among fewer
-- than twenty texts, half of them are enough, down to four.
-- Needs: duplicates
-- Build: scratch
with firsts as (
    select field_no, min(item_no) as item_no
    from text_copies
    group by field_no, text_key
),

originals as not materialized (
    select t.* from text_copies as t
    inner join firsts using (field_no, item_no)
),

limits as (
    select field_no, greatest(4, least(10, count(*) / 2), count(*) / 200) as n_many
    from firsts
    group by field_no
),

uses as not materialized (select field_no, item_no, unnest(shingles) as shingle from originals),

boilerplate as (
    select u.field_no, u.shingle
    from uses as u
    inner join limits as l using (field_no)
    group by u.field_no, u.shingle, l.n_many
    having count(*) >= l.n_many
),

borrowed as (
    select u.field_no, u.item_no, list(u.shingle) as common
    from uses as u
    inner join boilerplate using (field_no, shingle)
    group by u.field_no, u.item_no
)

select
    o.field_no, o.item_no, o.text_key, o.joined_fields,
    if(
        b.common is null,
        o.shingles,
        list_filter(o.shingles, lambda shingle: not list_contains(b.common, shingle))
    ) as own
from originals as o
left join borrowed as b using (field_no, item_no)
where len(o.shingles) - coalesce(len(b.common), 0) >= 6
