-- Whose gap survives the innocent explanations?
-- Row: one row of annotator_gaps that is beyond chance, and is the annotator's own.
-- Formula: someone who runs high makes their partners look low. So the gap is measured again
-- without partners who lean further the other way, unless a fair gold sides with them, and without
-- those whose group is meant to differ.
-- .gap: the gap to report: from gold if that is the wider or is past the limit, else from peers
-- .reference: which of those it is
-- .size: the least of the gaps that count against them, without its sign
-- .is_shared: whether it is the gap between two people, and nothing says whose it is
with beyond_chance as (
    select
        g.*, d.group_name, m.origin, n.n_partners,
        sign(coalesce(g.peer_gap, g.gold_gap)) as side,
        coalesce(side * g.gold_gap < abs(g.peer_gap) / 4, false)
        and (
            coalesce(m.origin, 'majority') = 'majority'
            or (m.origin = 'annotator' and m.n_outvoted = 0)
        ) as is_backed_by_gold
    from annotator_gaps as g
    left join gold_origins as m using (task)
    anti join tie_breakers using (question_no, annotator)
    left join annotator_partners as n using (question_no, annotator)
    left join differing_groups as d using (annotator)
    where
        coalesce(abs(g.peer_gap) > z95() * g.peer_se, true)
        and (abs(g.peer_gap) > g.z * g.peer_se or side * g.gold_gap > g.z * g.gold_se)
),

-- What is left of the gap from all partners, as a share of it.
remainders as (
    select
        b.task, b.annotator, b.label,
        case
            when b.label is null then own.scale_value - other.scale_value
            else cast(own.label = b.label as integer) - cast(other.label = b.label as integer)
        end as difference,
        p.n_items,
        o.annotator is null and b.group_name is not distinct from d.group_name as is_fair
    from beyond_chance as b
    inner join rating_pairs as p using (task_no, annotator)
    inner join task_labels as own on p.task_no = own.task_no and p.label_no = own.label_no
    inner join task_labels as other
        on p.task_no = other.task_no and p.partner_label_no = other.label_no
    left join differing_groups as d on p.partner = d.annotator
    left join beyond_chance as o
        on
            b.task_no = o.task_no and p.partner = o.annotator
            and b.label is not distinct from o.label and not o.is_backed_by_gold
            -- Two who have only each other lean equally far, and neither is a measure of the other.
            and -b.side * o.peer_gap > abs(b.peer_gap) + if(b.n_partners = 1, -1e-9, 1e-9)
),

rests as (
    select
        task, annotator, label,
        ratio(
            mean_by(if(is_fair, difference, null), n_items), mean_by(difference, n_items)
        ) as share
    from remainders
    group by task, annotator, label
),

weighed as (
    select
        b.*,
        if(b.label is null, k.max_shift, k.max_bias) as most,
        r.task is not null and r.share is null as has_no_fair_peer,
        abs(b.peer_gap) * least(coalesce(r.share, 1), 1) as peer_size,
        -- Gold that takes any vote, or needs them all, is far from everyone.
        case
            when coalesce(b.origin, '') not in ('any vote', 'all votes') or b.peer_gap is null
                then b.side * b.gold_gap
        end as gold_size,
        -- On a rare label, the most careful annotator has the fewest stray votes.
        b.label is not null and j.value > j.others_value as agrees_well
    from beyond_chance as b
    cross join settings as k
    left join rests as r
        on b.task = r.task and b.annotator = r.annotator and b.label is not distinct from r.label
    left join annotator_standing as j
        on b.question_no = j.question_no and b.annotator = j.annotator and j.dimension = 'all'
)

select
    task, annotator, label,
    if(peer_gap is null or gold_size > least(most, peer_size), 'gold', 'peers') as reference,
    if(reference = 'gold', gold_gap, peer_gap) as gap,
    if(has_no_fair_peer, least(peer_size, gold_size), coalesce(peer_size, gold_size)) as size,
    has_no_fair_peer and gold_size is null as is_shared,
    task_no, question_no
from weighed
where
    size > 0 and coalesce(gold_size > z95() * gold_se, not agrees_well, true)
    and (group_name is null or not (has_no_fair_peer or peer_gap is null))
