-- Did every rater answer each item once? Asking the gathered ballots costs a tenth of searching the
-- rows, so repeated_ratings is first taken to be empty, and is built only if this says otherwise.
-- Row: the release.
select
    not exists (select 1 from repeated_items)
    and not exists (
        select 1 from cell_answers
        where source_no >= 2
        group by task_no, item_no, rater_no
        having count(*) > 1
    )
    and not exists (
        select 1
        from item_votes as v
        inner join task_labels as l on v.task_no = l.task_no and l.label_no = 0
        where
            -- Distinct raters mostly set distinct bits, which spares the exact test.
            case
                when
                    v.ballots[1] >= l.n_labels
                    and v.n_ratings > bit_count(list_bit_or(list_transform(
                        v.ballots, lambda ballot: cast(1 as bigint) << (ballot // l.n_labels % 61)
                    )))
                    then
                        v.n_ratings
                        > list_unique(
                            list_transform(v.ballots, lambda ballot: ballot // l.n_labels)
                        )
            end
    ) as does_hold
