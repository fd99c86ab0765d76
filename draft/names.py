"""What the name of a column or file suggests. The data must then bear it out."""

import re
from functools import cache
from string import ascii_lowercase


def _set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ID = _set("id ids idx index uid uuid guid key no nr num number hash identifier")
ITEM = _set("""
    item example case sample instance doc document text sentence sent post tweet comment task
    hit pair question image img unit stimulus record review utterance message prompt q ex video
    clip file url
""")
PERSON = _set("""
    annotator anotator annotater anotador annotateur worker rater coder judge labeler labeller
    turker assessor evaluator avaliador grader ann annot anno participant respondent contributor
    expert reviewer listener observer voter scorer tagger crowdworker
""")
SUBJECT_TOO = _set("participant respondent contributor")
"""People who may be what is rated."""
MAYBE_PERSON = _set("""
    user username subject subj person who by pid anon prolific session email reader player
    volunteer mturk
""")
PERSON_DETAIL = ID | _set("name code anon anonymous anonymized unique mturk amt prolific input")
LETTERS = frozenset(ascii_lowercase)
GOLD = _set("""
    gold golden truth true gt final adjudicated reconciled aggregated consensus hard majority
    maj correct
""")
LABEL = _set("label labels lbl lab class classes classification")
ANSWER = _set("""
    answer annotation rating judgement judgment vote choice response score value grade verdict
    decision winner preference mos stars
""")
SUBJECT = _set("""
    sentiment emotion stance hate hateful hs toxic toxicity sarcasm sarcastic irony ironic
    intent polarity offensive offensiveness abuse abusive spam relation entailment similarity
    relatedness acceptability acceptable humor humour bias subjectivity sexist sexism misogyny
    misogynous politeness formality veracity factuality factual relevance relevant paraphrase
    duplicate metaphor subtask stereotype aggressiveness informativeness naturalness quality
    fluency coherence consistency
    adequacy helpfulness grammaticality faithfulness correctness empathy distress valence arousal
    complexity difficulty readability plausibility severity harmful harmfulness safety
""")
JUDGING = _set("annotation rating judgement judgment vote")
BACKGROUND = _set("gender sex country city region location author speaker month day page")
VERDICTS = _set("yes no true false 0 1 entailment contradiction positive negative pos neg")
CLASS = _set("""
    pos neg positive negative neutral spam ham fake real true false truthful deceptive subj obj
    subjective objective clickbait
""")
PART = _set("turn step option sentence line question q")
KIND = _set("category categories target topic type tag tags y")
SYSTEM = _set("""
    model system sys method gpt chatgpt llama claude gemini mistral qwen bert roberta llm svm
    baseline classifier auto automatic sonnet gemma deepseek phi
""")
PREDICTION = _set("pred preds predict predicted prediction predictions hat suggestion submission")
SLICE = _set("""
    batch source src split set fold round domain language lang year genre group site subset
    dataset corpus platform condition phase partition dialect version
""")
QUESTION = _set("aspect criterion criteria dimension question task metric attribute property")
TIME = _set("""
    time timestamp date datetime duration seconds secs sec ms rt created updated submitted
    started elapsed
""")
METRIC = _set("""
    bleu rouge meteor bertscore bleurt ter cider nist chrf lepor precision recall accuracy auc loss
    perplexity
""")
BY_PRODUCT = _set("""
    count total n num number agreement conf confidence trust order position trial length len std sd
    stdev stddev var variance entropy prob probability weight status progress finished ip latitude
    longitude reward approval age pct percent soft
""").union(TIME, METRIC)
AVERAGE = _set("mean avg average median sum")
REMARK = _set("""
    explanation exp rationale rationales reason reasoning justification feedback note notes
    remark span spans start end offset evidence title description keywords
""")
HEADING = _set("title description")
TEXT = _set("text sentence tweet comment comments content utterance headline word token phrase")
SEQUENCE = _set("tokens tags ner pos bio offsets spans rationale rationales mask embedding words")
ASIDE = _set("""
    result results output outputs log logs example examples sample samples demo tmp temp old
    backup archive deprecated fixtures tests processed preprocessed previous legacy pilot toy
    cache experiments baselines leaderboard fold folds cv stats features feats embeddings
""")
VERSION = _set("v ver version old new clean cleaned raw final fixed corrected original filtered")
SPLITS = {
    "train": "train training trn",
    "trial": "trial",
    "dev": "dev devel development",
    "validation": "val valid validation",
    "test": "test testing tst eval",
}
_SPLIT_WORDS = "|".join(sorted(" ".join(SPLITS.values()).split(), key=len, reverse=True))
_SPLIT = re.compile(rf"(?<![a-z])({_SPLIT_WORDS})(?:_?set|_?data)?(?![a-z])")
_PERSON_ID = re.compile(
    rf"a[0-9a-z]{{9,14}}|[0-9a-f]{{24}}|\S+@\S+|({'|'.join(PERSON | MAYBE_PERSON)})s?[\W_].*"
    rf"|({'|'.join(PERSON | MAYBE_PERSON)}|[a-z]|wid)[\W_]?\d+"
)


def _unglued(word: str) -> tuple[str, ...]:
    for end, starts in (("id", ITEM | PERSON | MAYBE_PERSON), ("key", ANSWER), ("label", GOLD)):
        if word.endswith(end) and word.removesuffix(end) in starts:
            return word.removesuffix(end), end
    return (word,)


@cache
def words(name: str) -> tuple[str, ...]:
    """ "WorkerId" and "workerid" are both worker, id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name).lower()
    found = re.findall(r"[^\W\d_]+|\d+", spaced)
    return tuple(part for word in found for part in _unglued(word))


def has(name: str, *vocabularies: frozenset[str]) -> bool:
    own = {form for word in words(name) for form in (word, word.removesuffix("s"))}
    return any(not own.isdisjoint(vocabulary) for vocabulary in vocabularies)


def only(name: str, *vocabularies: frozenset[str]) -> bool:
    """Whether every word of a name is from these."""
    return bool(words(name)) and all(has(word, *vocabularies) for word in words(name))


def leaf(name: str) -> str:
    """The last step of a path into JSON, or of a name such as Answer.label."""
    steps = [step for step in name.split(".") if not step.isdecimal() and step != "_key"]
    return steps[-1] if steps else name


def is_id(name: str) -> bool:
    own = () if name.startswith("Answer.") and not has(name, ID) else words(leaf(name))
    if not own or own[0] in ("n", "num", "number"):
        return False
    # As in "bbcid" or "qid", but not "valid" or a name such as "Majid".
    is_glued = bool(re.fullmatch(r"[a-z]{1,6}id", leaf(name))) and own[0] not in ("valid", "hybrid")
    # `case_no` is an id, and `votes_no` is not.
    if own[-1] == "no":
        return only(leaf(name), ITEM, ID, frozenset({"s", "sr", "serial", "row", "line"}))
    return own[-1] in ID or own[0] in ("id", "idx") or is_glued or only(leaf(name), ITEM - TEXT)


def is_person(name: str, vocabulary: frozenset[str] = PERSON) -> bool:
    """`worker_id` names people, and `worker_age` does not."""
    own = ".".join(name.split(".")[-2:]) if only(leaf(name), ID | {"name"}) else leaf(name)
    is_count = words(own)[:1] in (("n",), ("num",), ("number",))
    return has(own, vocabulary) and only(own, vocabulary, PERSON_DETAIL, LETTERS) and not is_count


def is_by_product(name: str) -> bool:
    """`label_count` is one. `updated_label` is not."""
    own = words(leaf(name))
    return has(leaf(name), BY_PRODUCT) and not (
        own
        and has(own[-1], LABEL)
        and own[0] not in ("n", "num", "number", "count", "soft", "total")
    )


def is_system(name: str) -> bool:
    return has(name, SYSTEM) and only(name, SYSTEM, PERSON_DETAIL)


def is_recoded(name: str, other: str) -> bool:
    """Whether a name is another's with a word such as "text" added."""
    added = set(words(name)) ^ set(words(other))
    return bool(added) and added <= {"text", "name", "str", "string", "code", "numeric", "int"}


def counts(pattern: str, vocabulary: frozenset[str]) -> bool:
    """Whether a pattern's * follows one of these words, as it does "rater" in emotion1_rater*."""
    before = words(pattern.partition("*")[0])
    return bool(before) and has(before[-1], vocabulary)


def are_counted_off(keys: list[str]) -> bool:
    """1, 2, 3 or A, B, C, as against the letters of unrelated words."""
    letters = "".join(sorted(map(str.lower, keys)))
    return all(map(str.isdecimal, keys)) or ascii_lowercase.startswith(letters)


def looks_like_people(values: list[str]) -> bool:
    return sum(bool(_PERSON_ID.fullmatch(value)) for value in values) > 0.8 * len(values)


def ends_as_a_person(name: str) -> bool:
    """As "ratings - A1" does."""
    return bool(_PERSON_ID.fullmatch("".join(words(name)[-2:])))


def looks_like_systems(values: list[str]) -> bool:
    return sum(has(value, SYSTEM) for value in values) > len(values) / 4


def label_rank(name: str) -> int:
    """0 for a name that says "label" and no more, up to 4 for one that says nothing."""
    own = leaf(name)
    if only(own, LABEL, GOLD, frozenset({"ground"})) and words(own) != ("hard",):
        return 0
    if (
        has(own, LABEL)
        or only(own, frozenset({"human"}), ANSWER, AVERAGE)
        and has(own, frozenset({"human"}))
        or has(own, GOLD - {"true", "hard", "correct"})
    ):
        return 1
    if has(own, GOLD) and has(own, frozenset({"answer", "alternative", "option", "choice"})):
        return 1
    if has(own, SUBJECT) or has(name, ANSWER) or words(own)[:1] == ("is",):
        return 2
    return 3 if has(own, KIND) else 4


def split_of(file: str) -> tuple[str | None, str]:
    """The split that a file's path names, and what the path has in common with the others'."""
    path = re.sub(r"-\d{5}(-of-\d{5})?(-[0-9a-f]{8,})?(?=\.)|(?<=/)\d{4,5}(?=\.)", "", file)
    path = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", path).lower()
    found = _SPLIT.findall(path)
    return (found[-1] if found else None), _SPLIT.sub("*", path)
