-- What do two spellings of a name have in common, where the name may have several parts?
create temp macro parts_key(name, separator) as case
    when contains(name, separator)
        then array_to_string(
            list_transform(string_split(name, separator), lambda part: label_key(part)), separator
        )
    else label_key(name)
end;
