"""Check the words around the values: those that carry meaning, and those that must agree."""

import re
from collections import Counter
from collections.abc import Iterator

from .lexicon import MENTION
from .model import DONTCARE, Fault, Turn
from .pairing import Pair

_ARTICLES = frozenset({"a", "an", "the"})
_CARRIERS = {
    "negation": frozenset({"not", "never", "none", "nothing", "neither", "nor", "without"}),
    "yes-no": frozenset({"yes", "yeah", "yea", "yep", "yup", "no", "nope", "nah"}),
}
# These are filler in one turn and the whole answer in another.
_ASSENT = _CARRIERS["yes-no"] | {"ok", "okay", "sure", "correct", "right", "fine", "good", "great", "perfect"}
_INDIFFERENCE = frozenset({"any", "anything", "anywhere", "care", "matter", "mind", "preference", "whatever"})
_ROLE = re.compile(r"from|by|after|before|until|till|between|into|(?:leav|depart|arriv|return)\w*")
_ROLE_REACH = 3
_SINGULAR = {"people": "person", "are": "is", "have": "has", "were": "was"}

_ARTICLE = re.compile(r"\b(an?) +\$?(?!and\b)(\w+)", re.IGNORECASE)
_VOWEL_SOUND = re.compile(
    r"(?!eu|uni|u[bcfkrstv][aeiou]|ukr|one\b|once)[aeiou]|hour|honest|honor|heir|8|1[18](?!\d)"
)
_THINGS = "night|day|ticket|seat|room|passenger|adult|guest|bag|bed|bath|bedroom|bathroom|stop"
_MISCOUNT = re.compile(
    rf"(?<!\S)(?:1 (?:people|(?:{_THINGS})s)"
    r"|(?:[2-9]|1\d) (?:person|ticket|seat|night)(?=$| (?:at|on|for|in|to) ))\b"
)


def _role_words(words: list[str]) -> Counter[str]:
    """The words that tell which slot the value after them fills."""
    words = [word for word in words if word not in _ARTICLES]
    return Counter(
        word
        for position, word in enumerate(words)
        if (word == "to" or _ROLE.fullmatch(word))
        and MENTION in words[position + 1 : position + 1 + (1 if word == "to" else _ROLE_REACH)]
    )


def user_faults(index: int | None, source: Turn, copy: Turn, old: list[str], new: list[str]) -> Iterator[Fault]:
    """Noise may change a user's words, `old` to `new`, but not those that carry a label."""
    before, after = Counter(old), Counter(new)
    old_roles, new_roles = _role_words(old), _role_words(new)
    for change, words, roles in (
        ("lost", before - after, old_roles - new_roles),
        ("added", after - before, new_roles - old_roles),
    ):
        for kind, carriers in (*_CARRIERS.items(), ("role-word", roles.keys())):
            for word in sorted(words.keys() & carriers):
                yield Fault(f"{kind}-{change}", index, word, f"{word!r}: {source.text!r} → {copy.text!r}")
    needed = {
        "yes-no-lost": (_ASSENT, any(item.startswith("AFFIRM") for item in source.outline)),
        "indifference-lost": (_INDIFFERENCE, any(act.meaning == DONTCARE for act in source.labelled("act"))),
    }
    for kind, (evidence, labelled) in needed.items():
        if labelled and evidence & before.keys() and not evidence & after.keys():
            yield Fault(kind, index, "", f"{source.text!r} → {copy.text!r}")


def skeleton(words: list[str]) -> list[str]:
    """The words without what must agree with a value: articles, plurals and possessives."""
    return [_SINGULAR.get(word, word).removesuffix("s") for word in words if word not in _ARTICLES and word != "s"]


def _takes_an(word: str) -> bool:
    if word.isupper() and word.isalpha() and len(word) <= 3:
        return word[0] in "AEFHILMNORSX"
    return bool(_VOWEL_SOUND.match(word.lower()))


def agreement_faults(pair: Pair) -> Iterator[Fault]:
    """Articles and nouns agree with new values. Slips that noise leaves elsewhere are deliberate."""
    forms = " ".join(form for link in pair.links if link.changed for form in link.new.forms)
    value_words = set(re.findall(r"\w+", forms.lower()))
    for index, source, copy in pair.turns():
        if source.text == copy.text:
            continue
        slips = [
            [match for match in _ARTICLE.finditer(turn.text) if (len(match[1]) == 2) != _takes_an(match[2])]
            for turn in (source, copy)
        ]
        familiar = set(re.findall(r"\w+", source.text.lower())) if source.user else set()
        blamed = [slip[0] for slip in slips[1] if slip[2].lower() in value_words - familiar]
        if blamed and len(slips[1]) > len(slips[0]):
            yield Fault("a-an", index, "", f"{blamed[0]!r} in {copy.text!r}")
        before, after = (_MISCOUNT.findall(dialogue.words(index)) for dialogue in (pair.source, pair.copy))
        if len(after) > len(before) and after[0].split()[0] not in pair.source.words(index).split():
            yield Fault("number-agreement", index, "", f"{after[0]!r} in {copy.text!r}")
