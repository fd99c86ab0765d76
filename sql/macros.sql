-- Formulas and helpers that several views share. A warehouse stores them, and Spark inlines them.

-- DuckDB 1.x reads `if` as syntax, and has no function of that name for a stored view to call.
create macro "if"(test, yes, no) as case when test then yes else no end;

-- A share that is NULL, never NaN or infinite, when there is nothing to divide by.
create macro ratio(part, whole) as cast(part as double) / nullif(whole, 0);

create macro mean_by(x, weight) as ratio(
    sum(x * weight), sum(case when x is not null then weight end)
);

create macro f1_score(tp, fp, fn) as ratio(2 * tp, 2 * tp + fp + fn);

-- The F1 of a guesser that says "positive" at rate q, on base rate b. At q = 1 it is the floor.
create macro guesser_f1(b, q) as f1_score(b * q, (1 - b) * q, b * (1 - q));

create macro chance_corrected(disagreement, by_chance) as 1 - ratio(disagreement, by_chance);

create macro z95() as cast(1.959963984540054 as double);

-- Student's t at 97.5%: tabulated to 30 degrees of freedom, then its series in 1 / df.
create macro t95(df) as case
    when df > 30
        then z95() + (
            2.372271230298562e0 + (
                2.822498615739611e0
                + (2.555849679507722e0 + (1.589534053393823e0 + 0.732898211981605e0 / df) / df) / df
            ) / df
        ) / df
    when df > 0
        then list_extract([
            12.70620473617, 4.30265272975, 3.18244630528, 2.77644510520, 2.57058183564,
            2.44691185114, 2.36462425159, 2.30600413520, 2.26215716280, 2.22813885199,
            2.20098516009, 2.17881282967, 2.16036865646, 2.14478668792, 2.13144954556,
            2.11990529922, 2.10981557783, 2.10092204024, 2.09302405441, 2.08596344727,
            2.07961384473, 2.07387306790, 2.06865761042, 2.06389856163, 2.05953855275,
            2.05552943864, 2.05183051648, 2.04840714180, 2.04522964213, 2.04227245630
        ], df)
end;

-- The z that keeps the chance of any false alarm among n_tests at or under 5%.
create macro family_z(n_tests) as sqrt(2 * ln(greatest(n_tests, 1)) + z95() * z95());

-- The stricter z for a finding that names someone. A release draws many checks, so each may raise a
-- false alarm in only about one clean study in 500.
create macro alarm_z(n_tests) as sqrt(2 * ln(greatest(n_tests, 1)) + 29e-1 * 29e-1);

-- One end of Wilson's 95% interval for k out of n: side is -1 or 1.
create macro wilson(k, n, side) as ratio(
    k + z95() * z95() / 2 + side * z95() * sqrt(k * (1 - ratio(k, n)) + z95() * z95() / 4),
    n + z95() * z95()
);

create macro label_distance(metric, x, y) as case
    when metric = 'linear' then abs(x - y)
    else coalesce(power(ratio(x - y, x + y), 2), 0)
end;

-- What the reference says about a label: 1 or 0 from gold, else the share of the other ratings.
create macro reference_answer(has_gold, gold_no, n_ratings, n_votes, own_no, label_no) as case
    when label_no is null then null
    when has_gold then cast(cast(gold_no = label_no as integer) as double)
    else ratio(coalesce(n_votes, 0) - cast(own_no = label_no as integer), n_ratings - 1)
end;

-- A ballot is one rating as one number, so that an item's ratings make a compact list.
create macro ballot(rater_no, label_no) as (cast(rater_no as bigint) << 32) + label_no;

create macro ballot_rater(ballot) as cast(ballot >> 32 as integer);

create macro ballot_label(ballot) as cast(ballot & 2147483647 as integer);

-- The rater_no of gold, and of a rating that has no annotator id.
create macro nobody() as 0;

-- The combination_no of an item that the item file lacks, and so has no slice values.
create macro no_combination() as 0;

-- A 63-bit checksum of a group's values, which is the same in whatever order they come.
create macro unordered_checksum(x) as cast(
    sum(if(x is null, 0, hash(x + 1))) % 9223372036854775807 as bigint
);

-- Row numbers are kept narrow on one machine, which saves a quarter of a load's memory.
create macro row_key(row_no) as cast(row_no as integer);

create macro data_row(row_no) as row_no + 1;

create macro stripped(words) as regexp_replace(words, '^[\s\x{a0}]+|[\s\x{a0}]+$', '', 'g');

create macro is_filled(words) as regexp_matches(words, '[^\s\x{a0}]');

create macro composed(words) as nfc_normalize(words);

-- The decimal mark that a number shows that it uses. NULL for "1,200", "1.200" and "12".
create macro decimal_mark(words) as case
    when regexp_matches(words, '^\s*[+\x{2212}-]?[1-9][0-9]?[0-9]?[.,][0-9]{3}\s*$') then null
    when regexp_matches(words, '\..*\.[0-9]{3}\s*$|^[^,]*,[0-9eE+\s\x{2212}-]*$') then ','
    when regexp_matches(words, '[.,]') then '.'
end;

-- How a number is written: the decimal mark that it shows, or else '1,200', '1.200' or 'whole'.
create macro number_form(words) as coalesce(
    decimal_mark(words),
    case when contains(words, ',') then '1,200' when contains(words, '.') then '1.200' end,
    'whole'
);

create macro as_thousands(form, number) as
abs(number) * case form when '1,200' then 1 when '1.200' then 1000 end;

create macro largest_of(wanted, form, number) as max(if(form = wanted, abs(number), null));

-- The decimal mark that a column's numbers settle, or NULL. It aggregates each one's number_form
-- and as_number.
create macro column_mark(form, number) as case
    when bool_or(form = '.') and bool_or(form = ',') then null
    when bool_or(form = '.') then '.'
    when bool_or(form = ',') then ','
    when bool_or(form = '1.200') and bool_or(form = '1,200') then null
    -- Whole numbers run on into thousands: 300, 950, 1,200. A lone 999 among many may be a code.
    when
        largest_of('whole', form, number) < 1000
        and min(as_thousands(form, number)) < 2 * largest_of('whole', form, number)
        and (
            min(if(form = 'whole' and abs(number) >= 100, abs(number), null))
            < largest_of('whole', form, number)
            or min(as_thousands(form, number)) = max(as_thousands(form, number))
        )
        then if(bool_or(form = '1,200'), '.', ',')
    -- Scores as programs print them, beside whole numbers of their own size at most: 1.200, 3.
    when
        largest_of('1.200', form, number) <= 100
        and coalesce(largest_of('whole', form, number), 0)
        < least(100, 10 * largest_of('1.200', form, number))
        then '.'
end;

-- A finite number, its digits grouped in threes or not; else NULL. `mark` is the decimal mark to
-- assume where the number does not show its own. U+2212 is the typeset minus.
create macro number_in(words, mark) as case
    when regexp_matches(words, '^-?[0-9]+$') then try_cast(words as double)
    when
        regexp_matches(stripped(words), concat(
            '^[+\x{2212}-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+|[1-9][0-9]?[0-9]?((,[0-9]{3})+(\.[0-9]*)?',
            '|(\.[0-9]{3})+(,[0-9]*)?|([ ''\x{a0}\x{202f}][0-9]{3})+([.,][0-9]*)?))',
            '([eE][+\x{2212}-]?[0-9][0-9]?)?$'
        ))
        then try_cast(replace(replace(regexp_replace(
            replace(words, if(coalesce(decimal_mark(words), mark) = ',', '.', ','), ''),
            '[\s''\x{a0}\x{202f}]', '', 'g'
        ), ',', '.'), '−', '-') as double)
end;

create macro as_number(words) as number_in(words, '.');

-- Whether an id is what a spreadsheet makes of a long number, such as 1.22065E+18.
create macro is_exponent(id) as
contains(id, '+') and regexp_matches(id, '(^|\|)\s*[0-9]([.,][0-9]+)?[eE]\+[0-9]{2,3}\s*($|\|)');

create macro iso_seconds(words) as epoch(try_cast(words as timestamptz));

-- What two spellings of one label or id have in common: letter case, spacing and a closing ".0"
-- aside. The first branch is the quick one for plain words. In the second, a Greek word gets its
-- own last sigma, which lower() does not give.
create macro label_key(words) as case
    when regexp_matches(words, '^[!-~]*$') and not regexp_matches(words, '^-?[0-9]+[.,]0+$')
        then lower(words)
    else regexp_replace(
        regexp_replace(
            trim(regexp_replace(lower(composed(words)), '[\s\p{Z}\x{feff}]+', ' ', 'g')),
            '^(-?[0-9]+)(\.0+|,00?|,0000+)$', '\1'
        ),
        '(\p{L})σ( |$)', '\1ς\2', 'g'
    )
end;

-- The values of a JSON or Python list; NULL for any other text.
create macro parsed_list(words) as case
    when starts_with(stripped(words), '[')
        then coalesce(
            try_cast(try_cast(words as json) as varchar[]), try_cast(words as varchar[])
        )
end;

-- Lower case, with one space between words. A mark or a CJK character is a word of its own.
create macro spaced_words(words) as trim(regexp_replace(
    regexp_replace(
        replace(lower(composed(words)), chr(8217), chr(39)),
        '([^\p{L}\p{N}\p{M}_ ]|[\x{3040}-\x{30ff}\x{4e00}-\x{9fff}])', ' \1 ', 'g'
    ),
    '[\s\p{Z}]{2,}', ' ', 'g'
));

-- The words alone, in lower case. A CJK character is a word of its own.
create macro plain_words(words) as list_filter(
    string_split(
        regexp_replace(
            lower(composed(words)),
            '([\x{3040}-\x{30ff}\x{4e00}-\x{9fff}])|[^\p{L}\p{N}\p{M} ]+', ' \1 ', 'g'
        ),
        ' '
    ),
    lambda word: word != ''
);

-- The share of the shorter list that is in the other; 1 if both are empty.
create macro overlap(a, b) as coalesce(
    ratio(len(list_intersect(a, b)), least(len(a), len(b))), if(len(a) = len(b), 1, 0)
);

-- Three decimals for messages. A half such as 0.1235 may be stored just under itself, so it is
-- scaled up a hair to round upwards.
create macro fixed(x) as printf('%.3f', round(cast(x as double) * (1 + 1e-12), 3) + 0);

create macro signed(x) as concat(case when round(x, 3) >= 0 then '+' end, fixed(x));

create macro counted(n, noun) as format('{:,} {}{}', cast(n as bigint), noun, if(n = 1, '', 's'));

-- The first few of a list, for messages.
create macro first_few(things, n_shown, n_all) as concat(
    array_to_string(things[1:n_shown], ', '),
    case when n_all > n_shown then format(' and {:,} more', cast(n_all - n_shown as bigint)) end
);

-- An id such as "127" or "kim" does not say that it is a person's.
create macro annotator_called(id) as
if(regexp_matches(id, '(?i)^(annotator|rater|worker|coder)'), id, concat('Annotator ', id));

create macro see_place(place) as coalesce(' See ' || place || '.', '');

create macro in_slice(dimension, slice) as
if(dimension = 'all', '', concat(' in ', dimension, '=', slice));

-- Whether a system goes by a name, alone or with a setting after it: "Model", "Model, zero-shot".
create macro is_named(full_name, short_name) as
starts_with(label_key(full_name), label_key(short_name))
and regexp_matches(substr(label_key(full_name), length(label_key(short_name)) + 1), '^($| ?[,:(])');
