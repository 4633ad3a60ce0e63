"""Other words for what stands next to a lone utterance's values, and another order for its last phrases.

A tagger that sees each slot between the same few words takes whatever stands there for a value.
"""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from reparley.dialogue.anchors import Anchor
from reparley.dialogue.kinds import slot_words
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.remembering import by_text
from reparley.dialogue.spoken.numbers import read_number
from reparley.dialogue.words import parts
from reparley.methods.phrases.clauses import VALUE, Clause
from reparley.methods.phrases.style import Pieces, Splice
from reparley.methods.values.misfits import fits_before

_ROLES = {
    "playlist": "playlist",
    "owner": "owner",
    "artist": "artist singer band musician",
    "service": "service app provider",
    "type": "type item",
    "title": "movie film song track album book title object entity work",
    "restaurant": "restaurant",
    "cuisine": "cuisine",
    "party": "people guests party",
    "place": "city state country location poi spatial",
    "time": "date time datetime day",
}
"""By the words of a slot's name; the last that has a role decides."""
_ROLE_OF = {word: role for role, words in _ROLES.items() for word in words.split()}
_ADVERBS = word_set("today tonight tomorrow now this next in")

_ENDS = r"(?=$| (?:,|please|and|at|by|for|from|in|on|to|with|that|<time>)(?: |$))"
_CALLED = "called|named|titled"
_WAYS = [
    # A pattern whose first group is what may be said otherwise, and the ways. {0} is that group's first value.
    (
        r"(?:the|my|our|<owner>) (<playlist> playlist|playlist <playlist>)" + _ENDS,
        "{0} playlist|{0} list|playlist {0}|playlist called {0}|playlist named {0}|playlist titled {0}",
    ),
    (r"(?:my|our|<owner>) (<playlist>(?: playlist)?)" + _ENDS, "{0}|{0} playlist|playlist {0}"),
    (
        r"(?:to|on|onto|in|into|play|from) (<playlist>|the <playlist> playlist)" + _ENDS,
        "{0}|the {0} playlist|the {0} playlist|the playlist {0}|the playlist called {0}|playlist {0}",
    ),
    (
        rf"(?:the|a|an) (?:\w+ )?<type> ((?:(?:{_CALLED}) )?<title>)",
        "called {0}|named {0}|titled {0}|with the name {0}|with the title {0}|that is called {0}",
    ),
    (r"the (<type> <title>)" + _ENDS, "{1} {0}"),
    (r"the (<title> <type>)" + _ENDS, "{1} {0}|{1} called {0}|{1} titled {0}"),
    (
        r"for (<party>(?: people| persons| guests)?|a (?:party|group) of <party>)" + _ENDS,
        "{0}|{0} people|{0} people|{0} people|{0} guests|a party of {0}|a group of {0}|a party of {0} people",
    ),
    (r"(?:music|songs?|something|anything|<type>|<title>) ((?:by|from) <artist>)", "by {0}|from {0}"),
    (
        r"play .* ((?:on|using|with|through|via) <service>)" + _ENDS,
        "on {0}|using {0}|with {0}|through {0}|from {0}",
    ),
    (r"(?:put|add) .* (to|on|onto|in|into) (?:(?:the|my|our|<owner>) )?(?:playlist )?<playlist>", "onto|into"),
    (
        r"(?:play|hear|listen to)(?: me)? ((?:some )?<artist>(?: music)?)" + _ENDS,
        "{0}|some {0}|some {0} music|something by {0}|something from {0}|anything by {0}|music by {0}",
    ),
    (
        r"(?:play|hear|listen to)(?: me)? (something|anything|(?:some )?music) (?:by|from|on) <",
        "something|anything|music|some music",
    ),
    (r"(?:find|find me|search for|look for|look up) (<title>)$", "something called {0}|the one called {0}"),
    (r"(?:serves|serving|eat) (<cuisine>(?: food| cuisine)?)" + _ENDS, "{0}|{0} food|{0} cuisine"),
    (r"at (<restaurant>)" + _ENDS, "a place called {0}"),
]
_PATTERNS = [(re.compile(rf"(?:^| ){pattern}"), ways.split("|")) for pattern, ways in _WAYS]
_ADJUNCT = r"(?:in <place>(?: <place>)?|(?:on|at|for) <time>|<when>|for <party>(?: people)?|(?:on|using) <service>)"
_TWO_ADJUNCTS = re.compile(rf" ({_ADJUNCT}) ({_ADJUNCT})(?=$| {_ADJUNCT}$| please$)")
_TAKEN = 0.6
"""How often a way that fits is taken."""


class _Spelt(NamedTuple):
    """A clause in which each value stands as its role: "add <artist> to <playlist>"."""

    clause: Clause
    text: str

    def positions(self, match: re.Match[str], group: int) -> range:
        first = self.text.count(" ", 0, match.start(group))
        return range(first, first + match[group].count(" ") + 1)

    def stretch(self, positions: range) -> tuple[int, int]:
        return self.clause.words[positions[0]].start, self.clause.words[positions[-1]].end


def spell_roles(text: str, clause: Clause, anchors: Sequence[Anchor]) -> str:
    """`Clause.text`, with each value's role in its place."""
    slots = {anchor.start: anchor.slot for anchor in anchors}
    return " ".join(
        f"<{role_of(slots.get(word.start, ''), text[word.start : word.end])}>" if word.text == VALUE else word.text
        for word in clause.words
    )


def carriers(clause: Clause, roles: str, rng: Random) -> Iterator[Splice]:
    """Changes to a clause that `spell_roles` has spelt, in a random order. They may overlap."""
    spelt = _Spelt(clause, roles.replace("<when>", "<time>"))
    fitting = _fitting(spelt.text)
    for match, ways in rng.sample(fitting, len(fitting)):
        if rng.random() < _TAKEN:
            positions = spelt.positions(match, 1)
            values = [clause.words[at][:2] for at in positions if clause.words[at].text == VALUE]
            pieces = re.split(r"\{(\d)\}", rng.choice(ways))
            said: Pieces = [values[int(piece)] if n % 2 else piece for n, piece in enumerate(pieces) if piece]
            yield Splice(*spelt.stretch(positions), said)
    if (pair := _TWO_ADJUNCTS.search(roles)) and rng.random() < _TAKEN:
        times = (re.search("<time>|<when>", adjunct) for adjunct in pair.groups())
        if not all(times) and pair[1] != pair[2]:  # "on Monday at five" is one time
            first, second = (spelt.stretch(_Spelt(clause, roles).positions(pair, n)) for n in (1, 2))
            yield Splice(first[0], second[1], [second, " ", first])


@by_text(1 << 10)
def _fitting(spelt: str) -> list[tuple[re.Match[str], list[str]]]:
    return [(match, ways) for pattern, ways in _PATTERNS if (match := pattern.search(spelt))]


@by_text(1 << 10)
def slot_role(slot: str) -> str:
    """What a slot's name says that it holds."""
    return next((_ROLE_OF[word] for word in reversed(slot_words(slot)) if word in _ROLE_OF), "other")


def role_of(slot: str, said: str) -> str:
    """A party is several people, a cuisine can take "food", and a time that needs no preposition is `when`."""
    role = slot_role(slot)
    if (role == "party" and (read_number(said) or 0) < 2) or (role == "cuisine" and not fits_before(said, "food")):
        return "other"
    return "when" if role == "time" and _ADVERBS.intersection(parts(said)[:1]) else role
