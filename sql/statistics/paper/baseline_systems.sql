-- Which systems are, by their names, the authors' own baselines?
-- Row: one printed or scored system such as "Majority class", "Random (uniform)", "Always no" or
-- "Keyword baseline". "Random forest" is none, nor is a setting such as "Model, baseline".
with names as (
    select system from printed_results
    union
    select rater as system from raters
    where is_system
),

worded as (
    select system, trim(regexp_replace(lower(system), '[^\p{L}\p{N},:(]+', ' ', 'g')) as words
    from names
)

select system
from worded
where
    regexp_matches(words, '^[^,:(]*\bbaselines?\b|^(predict )?always\b')
    or regexp_full_match(words, concat(
        '((the|predict|weighted) )*',
        '(majority|minority|random(ly)?|chance|constant|dummy|trivial|naive|uniform|stratified',
        '|prior|zero ?r|mf[cs]|most (frequent|common)|coin|all (pos|neg|yes|no|true|false|0|1)\w*)',
        '( ?(class(ifier)?|label|sense|answer|guess\w*|predict\w*|choice|chance|level|vote|flip',
        '|toss|model|uniform|stratified|prior|weighted|random|majority|positive|negative|\d+))*',
        ' ?([,:(].*)?'
    ))
