"""The reasons, kind by kind, why the text around one value forbids replacing it."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import combinations

from reparley.dialogue.identity import Identity
from reparley.dialogue.kinds import NUMERIC, PROPER, Kind, slot_words
from reparley.dialogue.lexicon import negates
from reparley.dialogue.mentions import scan
from reparley.dialogue.spoken.dates import WEEKDAYS
from reparley.dialogue.spoken.numbers import find_numbers
from reparley.dialogue.spoken.times import read_time
from reparley.dialogue.states import is_exact
from reparley.dialogue.words import fold, parts, word_before
from reparley.methods.values import cues
from reparley.methods.values.chinese import is_chinese, is_spoken_in_part
from reparley.methods.values.generators import CUISINE_SLOTS
from reparley.methods.values.survey import Survey
from reparley.methods.values.traces import leaves_traces
from reparley.methods.values.value import BLANKS, Mention, Value

_OTHER_WORDS: dict[Identity, set[str]] = {
    value: {word for its, words in cues.IN_OTHER_WORDS if value in its for word in words}
    for values, _ in cues.IN_OTHER_WORDS
    for value in values
}
_EVERYDAY = cues.COMMON | cues.AMBIGUOUS
_TOGETHER = re.compile(r" (?:my|a) \w+ and (?:i|me|myself) | (?:me|myself) and (?:my|a) ")


_DAYS_AND_NIGHTS = re.compile(r" days (?:and )?\w+ nights | nights (?:and )?\w+ days ")
_REGION = re.compile(r"\bthe (?:[A-Z]\w+ )+(?:area|region|county)\b")


def reasons_to_keep(survey: Survey, value: Value) -> Iterator[str]:
    """Lazily, as the first is enough."""
    if value.kind is Kind.FLAG:
        yield "it is a yes or a no"
    if all(mention.at < 0 for mention in value.mentions) and (value.kind is Kind.COUNT or not value.mentions):
        yield "nobody says it"
    if value.kind is Kind.CATEGORY and _is_asked(survey, value):
        yield "it is the user's question"  # "Is it expensive?"
    if any(label.turn >= 0 for label in value.labels):
        yield from _unsaid(survey, value)
    if any(_leans_on_neighbours(survey, mention, value.kind) for mention in value.mentions):
        yield "the words around it would not fit another"
    if value.kind in NUMERIC:
        yield from _number(survey, value)
    elif value.kind is Kind.TIME:
        yield from _time(survey, value)
    elif value.kind is Kind.DATE:
        yield from _date(survey, value)
    else:
        yield from _text(survey, value)


def _is_asked(survey: Survey, value: Value) -> bool:
    turns = [survey.turns[at] for at in {label.turn for label in value.labels if label.holder == "act"}]
    asked = (act for turn in turns if turn.speaker == "user" for act in turn.acts if act.name == "request")
    return any(value.name in (act.canonical or act.values) for act in asked)


def _leans_on_neighbours(survey: Survey, mention: Mention, kind: Kind) -> bool:
    text, start = survey.texts[mention.at], mention.start
    match kind:
        case Kind.NAME:
            return mention.said.endswith("s") and text.startswith(("' ", " are "), mention.end)
        case Kind.TITLE:
            return text.endswith(" The ", 0, start)
        case Kind.PLACE:
            return word_before(text, start) == "the" and survey.word_after(mention) not in cues.AFTER_A_PLACE
        case Kind.TIME:
            return word_before(text, start) == "a" and not text[start].isdigit()  # "a quarter past"
        case Kind.PERSON:
            return word_before(text, start) in ("my", "your", "our")  # "my Mom"
    return False


def _unsaid(survey: Survey, value: Value) -> Iterator[str]:
    """A label whose turn does not say the value may rest on other words for it."""
    spoken = {mention.at for mention in value.mentions if mention.at >= 0}
    first = next(label for label in value.labels if label.turn >= 0)
    if not spoken or min(spoken) > first.turn + (first.holder == "booking"):
        yield "it is labelled before anyone says it"
    if value.kind in (Kind.COUNT, Kind.CATEGORY, Kind.DATE) and first.holder == "act":
        acts = [act.name for act in survey.turns[first.turn].acts if act.slot == first.slot]
        if acts == ["confirm"]:
            yield "it is the service's default"
    for at, holder, *_ in value.labels:
        if at < 0 or at in spoken or holder not in ("act", "state"):
            continue
        turn = survey.turns[at]
        exact = is_exact([turn])
        refers = value.kind is Kind.TIME and not exact  # "in time for the booking"; a time is not paraphrased
        carried = (
            refers or "same" in scan(turn.text).vocabulary or (holder == "state" and (exact or at - 1 in spoken))
        )
        if not carried and (exact or value.kind not in PROPER):
            yield "a turn says it in other words"


def _number(survey: Survey, value: Value) -> Iterator[str]:
    if not isinstance(value.identity, tuple) or value.identity[0] in (0, 1):
        yield "its wording depends on the number"
    if value.kind is not Kind.COUNT and is_chinese(value.name):
        yield "it may be a bound that other figures meet"  # 4分以上
    if value.kind is Kind.PRICE and len(survey.of_kind(Kind.PRICE)) > 1 and survey.spare & cues.COMPARING:
        yield "it is compared with another"
    if value.kind is not Kind.COUNT and len({slot for _, slot in value.slots}) > 1:
        yield "it fills unrelated slots"
    for mention in value.mentions:
        if len(list(find_numbers(mention.said))) != 1:
            yield "it is not said as one number"
        if mention.at >= 0 and not (value.kind is Kind.COUNT and survey.word_after(mention) in cues.UNITS):
            slots = {label.slot for label in value.labels if label.turn == mention.at}
            if value.spoken_in(mention.at) > len(slots):
                yield "the same number may mean something else"
    if value.kind is Kind.COUNT:
        yield from _count(survey, value)


def _count(survey: Survey, value: Value) -> Iterator[str]:
    together = survey.spare & cues.PARTY or _TOGETHER.search(survey.text)
    if together and not all("stay" in slot or "days" in slot for _, slot in value.slots):
        yield "it can be worked out from other words"
    if _DAYS_AND_NIGHTS.search(survey.text):
        yield "it can be worked out from other words"
    sounds = cues.SOUND_ALIKES.get(fold(value.name), ())
    if any(
        f" {word} {unit} " in survey.text for word in sounds for unit in ("tickets", "people", "nights", "seats")
    ):
        yield "a part or a misspelling of it is spoken"
    siblings = [other for other in survey.values.values() if other.slots.keys() & value.slots.keys()]
    for other, at in {(sibling, m.at) for sibling in siblings for m in sibling.mentions if m.at >= 0}:
        if survey.turns[at].speaker == "user" and (
            survey.spare_numbers[at] or other.spoken_in(at) > len(other.slots)
        ):
            yield "it can be worked out from other words"  # "two of the four cannot come"
        if any(word.text in cues.COMPANY for word in survey.spare_words[at]):
            yield "it can be worked out from other words"
    domains, since = survey.domains_of(value), min(mention.at for mention in value.mentions if mention.at >= 0)
    for at in range(since, len(survey.turns)):
        if domains & survey.topics[at] and _may_give_total(survey, at):
            yield "a total may depend on it"
    if any(word.endswith(("stay", "days", "nights")) for _, slot in value.slots for word in slot_words(slot)):
        dates = [v.identity.toordinal() for v in survey.values.values() if isinstance(v.identity, date)]
        days = [WEEKDAYS.index(v.name.lower()) for v in survey.values.values() if v.name.lower() in WEEKDAYS]
        gaps = [abs(a - b) for a, b in combinations(dates, 2)] + [(a - b) % 7 for a in days for b in days]
        if value.identity in [(gap,) for gap in gaps]:
            yield "it is the gap between two days"


def _may_give_total(survey: Survey, at: int) -> bool:
    """Where labels are exact, a price is a total if its slot says so. Elsewhere any sum of money may be one."""
    if any(word.text in ("total", "both", "gbp", "pounds") for word in survey.spare_words.get(at, ())):
        return True
    prices = [label for value in survey.of_kind(Kind.PRICE) for label in value.labels if label.turn == at]
    exact = any(label.canonical for label in prices)
    decimals = any(not number.amount.is_integer() for number in survey.spare_numbers.get(at, ()))
    return decimals or any("total" in label.slot or not exact for label in prices)


def _time(survey: Survey, value: Value) -> Iterator[str]:
    if not isinstance(value.identity, int):
        yield "it cannot be read as a time"
        return
    if any(_is_bare_hour(other) and other.slots.keys() & value.slots.keys() for other in survey.of_kind(Kind.TIME)):
        yield "a bare number may be this time"
    hour, minute = divmod(value.identity, 60)
    forms = [*(mention.said for mention in value.mentions), *(label.value for label in value.labels)]
    if all(len(read_time(form)) > 1 and ":" not in form for form in forms):
        yield "only the words around it say which half of the day it is in"
    if any(not scan(mention.said).times for mention in value.mentions):
        yield "it is said in a form that only its context makes a time"
    for at, numbers in survey.spare_numbers.items():
        text = survey.texts[at]
        for start, end, amount in numbers if at >= 0 else ():
            pronoun = amount == 1 and word_before(text, start) not in ("at", "by", "after", "before", "around")
            measure = not cues.MEASURES.isdisjoint(parts(text[end : end + 12])[:1])
            if int(amount) in (hour, hour - 12, hour * 100 + minute) and not (pronoun or measure):
                yield "a bare number may be this time"


def _is_bare_hour(value: Value) -> bool:
    return isinstance(value.identity, str) and value.name.isdigit()


def _date(survey: Survey, value: Value) -> Iterator[str]:
    if survey.spare & cues.CALENDAR or ("today" in survey.spare and value.identity == survey.inventory.today):
        yield "a day is named outside any label"
    if survey.has_spare_date:
        yield "a date is named outside any label"
    for at in {m.at for m in value.mentions if m.at >= 0 and survey.turns[m.at].speaker == "user"}:
        if any(word.text in ("week", "month", "today", "days") for word in survey.spare_words[at]):
            yield "the words around it place it too"
    if any(
        word_before(survey.texts[m.at], m.start) in ("later", "earlier", "this", "next") for m in value.mentions
    ):
        yield "the words around it place it too"
    if value.identity == survey.inventory.today:
        calls = (call for turn in survey.turns for call in turn.calls)
        answers = (
            [c for c in row.items() if c[0] not in call.arguments] for call in calls for row in call.results or ()
        )
        if any(cell == value.name for answer in answers for _, cell in answer):
            yield "it is the service's default"  # a forecast for no date is today's
    labelled = {label.turn for label in value.labels if label.holder in ("act", "span", "state")}
    if any(mention.at >= 0 and mention.at not in labelled for mention in value.mentions):
        yield "its words may mean something else"


def _text(survey: Survey, value: Value) -> Iterator[str]:
    if value.kind is Kind.WEEKDAY and (value.identity not in WEEKDAYS or survey.spare & cues.CALENDAR):
        yield "a day is named in other words"
    if not value.labels and value.kind not in (Kind.CODE, Kind.ADDRESS, Kind.WEEKDAY, Kind.CATEGORY):
        yield "no label vouches for it"
    if not survey.spare.isdisjoint(_OTHER_WORDS.get(value.identity, ())):
        yield "other words speak of it too"
    if any(
        leaves_traces(survey.spare, form) for form in {value.name, *(mention.said for mention in value.mentions)}
    ):
        yield "a part or a misspelling of it is spoken"
    if is_chinese(value.name):
        yield from _chinese(survey, value)
    if value.kind is Kind.NAME and not survey.inventory.database and _has_unlabelled_remark(survey, value):
        yield "the system tells more of it than is labelled"
    if survey.spare & cues.DISHES and any(slot in CUISINE_SLOTS for _, slot in value.slots):
        yield "other words speak of it too"
    if value.kind is Kind.PERSON and any(turn.calls for turn in survey.turns) and _system_tells_gender(survey):
        yield "a pronoun may agree with it"  # a row has no gender
    if value.kind is Kind.PLACE and survey.spare & cues.HUBS & {*parts(value.name)}:
        yield "a part of it is spoken"  # "at the airport"
    if value.kind is Kind.PLACE and any(_names_other_region(survey, mention) for mention in value.mentions):
        yield "it is placed beside another"
    if value.kind in PROPER and survey.spare & {"alphabetical", "alphabetically"}:
        yield "its place in the alphabet is spoken of"
    if value.kind is Kind.NAME and any(f" same {way} " in survey.text for way in ("road", "street", "building")):
        yield "it is placed beside another"
    if value.identity in BLANKS:
        yield "it stands for no value"
    if value.kind is Kind.PLACE and " " in value.name:
        initials = "".join(word[0] for word in parts(value.name))
        if initials in survey.spare - cues.COMMON or f"{initials}c" in survey.spare:
            yield "its initials are spoken"  # "local LA time"
    if value.kind is Kind.NAME and survey.spare & {"he", "she", "him", "his", "her"}:
        yield "a pronoun may agree with it"
    labelled = {label.turn for label in value.labels if label.turn >= 0}
    first = min(labelled, default=0)
    for mention in value.mentions:
        if mention.at < 0:
            continue
        words = parts(mention.said)
        everyday = _EVERYDAY.issuperset(words)
        if len(words) == 1 and value.kind in (Kind.TITLE, Kind.PERSON, Kind.NAME) and not survey.inventory.database:
            everyday |= mention.said.islower() or mention.at < first  # "Up", "Bill", "Dentist"
        if everyday and value.kind is not Kind.WEEKDAY and not _vouched_for(survey, value, mention):
            yield "it is also an everyday word"
        if value.kind is Kind.CATEGORY:
            before = parts(survey.texts[mention.at][max(0, mention.start - 14) : mention.start])
            if fold(mention.said) == f"{value.identity}s":
                yield "it is spoken in the plural"
            after = survey.word_after(mention)
            if after in cues.EVENT_KINDS or (after == "priced" and not survey.inventory.database):
                yield "the words around it would not fit another"
            if mention.at < first:
                yield "it is spoken before it is a value"
            if mention.at not in labelled and negates(before):
                yield "it is negated"
            if before[-1:] and before[-1] in ("something", "city", "town", "too", "very", "more", "less", "most"):
                yield "the words around it would not fit another"


def _system_tells_gender(survey: Survey) -> bool:
    told = (words for at, words in survey.spare_words.items() if survey.turns[max(at, 0)].speaker == "system")
    return any(word.text in ("he", "she", "his", "her") for words in told for word in words)


def _names_other_region(survey: Survey, mention: Mention) -> bool:
    """As in "Sunnyvale, as I like the Santa Clara area"."""
    return any(mention.said not in region for region in _regions(survey.texts[mention.at]))


@lru_cache(maxsize=1 << 8)
def _regions(text: str) -> set[str]:
    return set(_REGION.findall(text))


def _has_unlabelled_remark(survey: Survey, name: Value) -> bool:
    """Whether a system turn that names it has another name in it too: "built for the Columbian exhibition"."""
    for at in {m.at for m in name.mentions if m.at >= 0 and survey.turns[m.at].speaker == "system"}:
        text = survey.texts[at]
        for start, _, word in survey.spare_words[at]:
            capital = text[start].isupper() and word_before(text, start)[-1:].isalpha()
            if capital and len(word) > 3 and word not in cues.COMMON and word not in survey.slot_vocabulary:
                return True
    return False


def _chinese(survey: Survey, value: Value) -> Iterator[str]:
    if value.kind is Kind.CATEGORY:
        pools = (survey.inventory.pool(*slot) for slot in value.slots)
        if any(char.isdigit() for pool in pools for other in pool for char in other):
            yield "it is a figure or a range, which others may depend on"  # 4.5分以上, 免费
    if any(value.name in act.slot for turn in survey.turns for act in turn.acts):
        yield "an act has it in the name of its slot"  # 酒店设施-商务中心-是
    spare = (words for at, words in survey.spare_words.items() if at >= 0)
    if is_spoken_in_part(value.name, "".join(word.text for words in spare for word in words)):
        yield "a part of it is spoken"


def _vouched_for(survey: Survey, value: Value, mention: Mention) -> bool:
    if any(span.start <= mention.start and mention.end <= span.end for span in survey.turns[mention.at].spans):
        return True
    return value.spoken_in(mention.at) == 1 and any(label.turn == mention.at for label in value.labels)
