"""Says each new value in the manner of the old one, and lists the edits and labels that follow."""

import re
from datetime import date
from functools import lru_cache
from random import Random

from reparley.dialogue.articles import ends_phrase, missing_the, with_articles
from reparley.dialogue.edit import Edit, edit_text
from reparley.dialogue.identity import identify
from reparley.dialogue.kinds import NUMERIC, Kind, city_aliases
from reparley.dialogue.revision import Revision
from reparley.dialogue.spoken.dates import DAYS_AHEAD, MONTHS, WEEKDAYS, date_forms, is_relative
from reparley.dialogue.spoken.numbers import say_number
from reparley.dialogue.spoken.times import say_time, say_time_anyhow
from reparley.dialogue.words import fold, match_case, word_before
from reparley.methods.values.survey import Survey
from reparley.methods.values.value import Choice, Mention, Value

_NAMED_DAY = re.compile("|".join(MONTHS + WEEKDAYS))
_ALIASED = 0.4
"""How often a user who gave a city's plain name calls the new one "Reno, NV" or "Philly"."""
_REGION = re.compile(r",? (?:in |of )?(?!I\b)[A-Z]")
_HOLDS_THE = re.compile(r"the \w+ of\b", re.IGNORECASE)


def say_choice(survey: Survey, choice: Choice, rng: Random) -> Revision:
    """The revision that puts a choice into the text, the goal and the labels. One old form gets one new form."""
    revision, forms = Revision(), dict[tuple[Value, str], str]()

    def say(value: Value, like: str) -> str:
        if (value, like) not in forms:
            forms[value, like] = _say(survey, value, choice, like, rng)
        return forms[value, like]

    for value in filter(choice.moved, survey.values.values()):
        first = _aliased_mention(survey, value) if rng.random() < _ALIASED else None
        for mention in value.mentions:
            at, start, end, said = mention
            new = say(value, said)
            if mention is first and (alias := _alias(survey, value, choice, rng)) != new:
                revision.aliases[at, new], new = alias, alias
            edits = revision.edits.setdefault(at, []) if at >= 0 else revision.description.setdefault(~at, [])
            edits.append(Edit(start, end, new))
    for key, value in survey.of_label.items():
        if choice.moved(value):
            revision.labels[key] = say(value, key[2])
    for key, found in survey.compounds.items():
        text = key[2]
        if edits := [Edit(start, end, say(v, text[start:end])) for start, end, v in found if choice.moved(v)]:
            revision.labels[key] = edit_text(text, with_articles(text, edits))
    return revision


def _say(survey: Survey, value: Value, choice: Choice, like: str, rng: Random) -> str:
    new = choice.new[value]
    if like == value.name and (value.kind not in NUMERIC or any(label.canonical for label in value.labels)):
        return new.lower() if like.islower() and survey.inventory.database else new
    mentions = [mention for mention in value.mentions if mention.said == like]
    # A form is free to vary only where the labels record it, and only in the user's mouth.
    free = any(label.canonical and label.value == like for label in value.labels) and all(
        mention.at >= 0 and survey.turns[mention.at].speaker == "user" for mention in mentions
    )
    match identify(value.kind, new), value.identity:
        case int(minutes), int(meant):
            before = {word_before(survey.texts[mention.at], mention.start) for mention in mentions}
            varies = free and rng.random() < 0.5 and before <= {"at", "for", "by", "around", "about", "to", ""}
            said = (
                say_time_anyhow(minutes, rng)
                if varies and not like[0].isalpha()
                else say_time(minutes, like, meant)
            )
            return match_case(said, like[0]) if like[0].isupper() else said
        case date() as day, _:
            forms = [form for form in date_forms(day, survey.inventory.today) if not choice.is_spoken(form)]
            return _say_date(survey, day, forms, like, mentions, free, rng)
        case (float(amount),), _:
            return say_number(amount, like)
    if free and fold(like) != value.identity:
        if (alias := _alias(survey, value, choice, rng)) != new and value.kind is Kind.PLACE:
            return alias.lower() if like.islower() else alias
        new = alias
    if value.kind is Kind.CATEGORY and fold(like) == f"{value.identity}ly":
        new += "ly"  # "moderately priced"
    new += like[-2:] if like.endswith((" .", " ,")) else ""  # a span that took in the next token
    if value.kind is Kind.CODE:
        return new.upper() if like.isupper() else match_case(new, like)
    titled = like[:1].isupper() and (" " not in like or not like[1:].islower())
    return match_case(_titled(new) if titled and new.islower() and value.kind is not Kind.CATEGORY else new, like)


def _alias(survey: Survey, value: Value, choice: Choice, rng: Random) -> str:
    """Another name for the new value, if the corpus or common knowledge has one; else the value itself."""
    new = choice.new[value]
    aliases = [alias for slot in value.slots for alias in survey.inventory.values.get(slot, {}).get(new, ())]
    aliases += city_aliases().get(new, ()) if value.kind is Kind.PLACE else ()
    return rng.choice([alias for alias in aliases if not choice.is_spoken(alias)] or [new])


def _aliased_mention(survey: Survey, value: Value) -> Mention | None:
    """Where the user brings up a city by its canonical name, with a label that could record another name."""
    if value.kind is not Kind.PLACE or not value.mentions or min(value.mentions).at < 0:
        return None
    at, start, end, said = first = min(value.mentions)
    turn, spoken = survey.turns[at], [label for label in value.labels if label.turn <= at and label.holder == "act"]
    if turn.speaker != "user" or said != value.name or value.spoken_in(at) > 1 or not ends_phrase(turn.text, end):
        return None
    if _REGION.match(turn.text, end):
        return None  # the text goes on to say where it is, or lists another place
    marked = any((span.start, span.end) == (start, end) for span in turn.spans)
    held = any(label.turn < at for label in value.labels)
    return first if marked and not held and spoken and all(label.canonical for label in spoken) else None


def _titled(name: str) -> str:
    return " ".join(w if w in ("and", "of", "at", "the", "by") else w[:1].upper() + w[1:] for w in name.split(" "))


def _say_date(
    survey: Survey, day: date, forms: list[str], like: str, mentions: list[Mention], free: bool, rng: Random
) -> str:
    if _HOLDS_THE.match(like):  # most corpora leave this article outside the span, but not this one
        forms = [f"the {form}" if form[0].isdigit() else form for form in forms]
    for mention in mentions:
        text = survey.texts[mention.at]
        article = (before := word_before(text, mention.start)) == "the"
        if article and not ends_phrase(text, mention.end):
            forms = [form for form in forms if form[0].isdigit() or form.startswith("day")]
            continue
        if (word_before(text, mention.start - 4) if article else before) in ("on", "of", "is", "else"):
            forms = [form for form in forms if form not in DAYS_AHEAD or (article and form.startswith("day"))]
        if not (article or like[0].isdigit() or missing_the(text, mention.start)):
            forms = [form for form in forms if not (form[0].isdigit() or form.startswith("day"))]
    if any(map(survey.stands_bare, mentions)):
        forms = list(filter(is_relative, forms)) or forms
    forms = forms or date_forms(day, None)[1:2]
    alike = [form for form in forms if _shape(form) == _shape(like)]
    said = rng.choice(forms) if free and (not alike or rng.random() < 0.8) else (alike or forms)[0]
    if re.search(r"\d{4}", like):
        said = f"{forms[0]}, {day.year}"
    leads = [survey.texts[mention.at][: mention.start].strip() for mention in mentions]
    opens = ("" in leads and like[0].isupper()) or any(lead.endswith("The") for lead in leads)
    if said.startswith("day") or (said[0].isdigit() and not like.islower()):
        return said
    if opens and not like[0].isupper():
        return match_case(said, "The")
    return match_case(said, like) if opens or _NAMED_DAY.search(like) else said  # "next friday" stays lower


@lru_cache(maxsize=1 << 12)
def _shape(form: str) -> str:
    """A date's form with its particulars blanked: "March 9th" and "June 2nd" have one shape."""
    return _NAMED_DAY.sub("X", re.sub(r"\d+(st|nd|rd|th)?", "9", form.lower()))
