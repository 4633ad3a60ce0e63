"""Other orders of a sentence's chunks. Only those move that English lets move, each with its own preposition."""

from collections.abc import Iterator
from itertools import islice, permutations
from typing import NamedTuple

from reparley.dialogue.kinds import slot_words
from reparley.dialogue.lexicon import NEGATIONS, TIME_WORDS, word_set
from reparley.dialogue.mentions import scan
from reparley.methods.chunks.sentence import Order, Sentence, children, positions

_PREPOSITIONS = word_set("on at in for from to by after before near until")
_DIRECTIONS = word_set("up down over out back away across through off on close next prior way")
_OF_A_JOURNEY = word_set("leave leaves leaving depart departs departing arrive arrives arriving")
_OPENERS = word_set("i we can could please find book get is are do")
_PLACES = word_set("city town area location where destination")
_UNLEADING = NEGATIONS | word_set("n't and or , check know tell weather information prefer thinking something")
"""With one of these, a phrase at the front would be read otherwise: "On Monday, check my calendar"."""
_ERRANDS = word_set("find search searching look looking book reserve buy get make")
"""A day in front of these would be when to do them."""
_NO_ORDERS = word_set("need want like thank have")
_THANKS = (["thanks"], ["thank", "you"])
_MOST_ORDERS = 5


class Chunk(NamedTuple):
    """A preposition and the value that it governs: "for two nights"."""

    tokens: range
    preposition: str
    kind: str
    """`time`, `day` or empty."""


def rotations(sentence: Sentence) -> Iterator[Order]:
    """Phrases that change places, move to the front or the back, or swap around an "and"."""
    everything = list(range(len(sentence.doc)))
    for run in _runs(sentence):
        for chunks in islice(permutations(run), 1, 1 + _MOST_ORDERS) if _can_swap(sentence, run) else ():
            ends = [n for n, chunk in enumerate(chunks) if chunk.preposition in ("from", "to")]
            if not ends or ends[-1] - ends[0] < len(ends):  # the ends of a journey stay side by side
                middle = [at for chunk in chunks for at in chunk.tokens]
                yield everything[: run[0].tokens.start] + middle + everything[run[-1].tokens.stop :]
        if _can_lead(sentence, run[-1]):
            start, last = sentence.start, run[-1].tokens
            yield [*everything[:start], *last, ",", *everything[start : last.start], *everything[last.stop :]]
    yield from _opening_last(sentence)
    yield from _courtesies(sentence)
    yield from _conjuncts(sentence)


def _runs(sentence: Sentence) -> list[list[Chunk]]:
    """The chunks that stand side by side."""
    runs: list[list[Chunk]] = []
    for token in sentence.doc[sentence.root.i :]:
        if token.dep_ in ("prep", "dative") and (chunk := _chunk(sentence, token.i)):
            if runs and runs[-1][-1].tokens.stop == token.i:
                runs[-1].append(chunk)
            elif not runs or runs[-1][-1].tokens.stop < token.i:
                runs.append([chunk])
    return [run for run in runs if _is_closed(sentence, run[-1].tokens.stop)]


def _chunk(sentence: Sentence, at: int) -> Chunk | None:
    doc, values = sentence.doc, sentence.values
    nouns = children(doc[at], "pobj")
    if sentence.words[at] not in _PREPOSITIONS or at in values or not nouns or nouns[0].i < at:
        return None
    if at and sentence.words[at - 1] in _DIRECTIONS and at - 1 not in values:
        return None  # "up to" is one preposition
    stop = nouns[0].i + 1
    while stop in values and values[stop] == values.get(stop - 1):
        stop += 1
    if sentence.words[stop : stop + 2] in (["of", "town"], ["of", "us"]):
        stop += 2
    tokens = range(at, stop)
    plain = [doc[each] for each in tokens[1:] if each not in values]
    if len(plain) == len(tokens) - 1 or any(
        token.is_punct or token.tag_ in ("IN", "CC", "VB") for token in plain[:-2]
    ):
        return None
    said = scan(doc[at:stop].text)
    kind = "time" if said.times else "day" if said.dates or not TIME_WORDS.isdisjoint(said.vocabulary) else ""
    return Chunk(tokens, sentence.words[at], kind)


def _is_closed(sentence: Sentence, stop: int) -> bool:
    """Whether nothing follows that could belong to the last chunk, as "that serves fish" or "or Friday" would."""
    rest = [word for word in sentence.words[stop : sentence.end] if word != ","]
    return rest in ([], ["please"]) or (rest[0] == "and" and sentence.doc[stop].head.tag_.startswith("V"))


def _can_swap(sentence: Sentence, run: list[Chunk]) -> bool:
    kinds, prepositions = [chunk.kind for chunk in run], {chunk.preposition for chunk in run}
    before = sentence.doc[run[0].tokens.start - 1]
    if kinds.count("day") > 1 or kinds.count("time") > 1:  # "from Monday to Friday"
        return False
    if len(prepositions) < len(run) and any(kinds):  # "for Oslo for Monday"
        return False
    if before.lower_.startswith("arriv") or (before.lower_ in _OF_A_JOURNEY and run[0].preposition == "for"):
        return False  # it gives the chunk after it its role
    if "time" in kinds and prepositions & {"from", "to"} and before.lower_ not in _OF_A_JOURNEY:
        return False  # the place beside a time says whether it is of leaving or of arriving
    if any(chunk.preposition == "by" and not chunk.kind for chunk in run):
        return False  # "a song by Ann" is one chunk
    if any(chunk.preposition in ("in", "at", "near") and not chunk.kind for chunk in run[1:]):
        return False  # it may place the noun before it: "from the station in Leeds"
    if run[0].preposition in ("in", "at", "near") and not run[0].kind and before.head.lower_ in ("from", "to"):
        return False
    governed = before.tag_.startswith(("V", "J", "RP")) and before.lower_ not in _OF_A_JOURNEY
    return not governed and before.lower_ not in ("it", "that")  # "go to Ely", "change it to Monday"


def _can_lead(sentence: Sentence, chunk: Chunk) -> bool:
    tokens, words = chunk.tokens, sentence.words
    before = sentence.doc[tokens.start - 1]
    slots = {word for at in tokens if at in sentence.values for word in slot_words(sentence.values[at].slot)}
    travels = any(
        t.lower_ in _OF_A_JOURNEY or (t.tag_ == "IN" and t.lower_ in ("from", "to")) for t in sentence.doc
    )
    is_place = chunk.preposition == "in" and not _PLACES.isdisjoint(slots) and not travels
    is_day = chunk.preposition == "on" and chunk.kind == "day" and _ERRANDS.isdisjoint(words)
    return (
        (is_place or is_day)
        and sentence.simple
        and words[sentence.start] in _OPENERS
        and _UNLEADING.isdisjoint(words[sentence.start : tokens.stop])
        and "and" not in words[tokens.stop :]
        and not before.lower_.endswith("ing")
        and (before.tag_.startswith("NN") or before.i in sentence.values)
    )


def _opening_last(sentence: Sentence) -> Iterator[Order]:
    """A phrase that opens a sentence, as in "On Friday, I need a room", put at its end."""
    doc, words, start, end = sentence.doc, sentence.words, sentence.start, sentence.end
    opens = doc[start].dep_ == "prep" and doc[start].head == sentence.root
    if opens and sentence.simple and "please" not in words and (chunk := _chunk(sentence, start)):
        stop = chunk.tokens.stop
        if stop < sentence.root.i and words[stop] == "," and _UNLEADING.isdisjoint(words[stop + 1 :]):
            yield [*range(start), *range(stop + 1, end), *chunk.tokens, *range(end, len(doc))]


def _courtesies(sentence: Sentence) -> Iterator[Order]:
    """The other places that a "please", an "also" or a closing "thank you" can have."""
    words, start, end, verb = sentence.words, sentence.start, sentence.end, sentence.root.i
    head, tail, body = range(start), range(end, len(words)), words[start:end]
    stop = end - 1 - (body[-2:-1] == [","])
    if not sentence.simple or len(body) < 4 or "," in words[start : end - 3]:
        return
    if (
        body.count("please") == 1
        and "thanks" not in body
        and sentence.root.tag_ == "VB"
        and words[verb] not in _NO_ORDERS
    ):
        if words[start:verb] in (["please"], ["can", "you", "please"], ["could", "you", "please"]):
            yield [*range(verb - 1), *range(verb, end), ",", verb - 1, *tail]
        elif body[-1] == "please" and words[start:verb] in ([], ["can", "you"], ["could", "you"]):
            yield [*range(verb), end - 1, *range(verb, stop), *tail]
    if not start and words[0] == "i" and "also" in words[:verb] and "?" not in words:
        also = words.index("also")
        yield [also, ",", *range(also), *range(also + 1, len(words))]
    for thanks in _THANKS:
        comma = end - len(thanks) - 1
        if words[comma:end] == [",", *thanks] and start < verb < comma and "?" not in words:
            yield [*head, *range(comma + 1, end), comma, *range(start, comma), *tail]


def _conjuncts(sentence: Sentence) -> Iterator[Order]:
    """ "The address and phone number" the other way round, where neither has a word that could cover both."""
    doc, words = sentence.doc, sentence.words
    for second in doc:
        first = second.head
        if (
            second.dep_ != "conj"
            or not (first.tag_ == second.tag_ == "NN")
            or first.dep_ not in ("dobj", "attr", "nsubj")
        ):
            continue
        one, two = (sorted({noun.i} | positions(children(noun, "compound"))) for noun in (first, second))
        opener, closer = words[max(one[0] - 1, 0)], words[second.i + 1 : second.i + 2]
        if (
            words[first.i + 1 : two[0]] == ["and"]
            and opener in ("the", "their", "its")
            and (second.i + 1 == sentence.end or closer in (["of"], ["for"], ["please"]))
            and sentence.values.keys().isdisjoint(one + two)
            and max(len(one), len(two)) < 3
            and {"breakfast", "where"}.isdisjoint(words)
        ):
            yield [*range(one[0]), *two, first.i + 1, *one, *range(second.i + 1, len(doc))]
