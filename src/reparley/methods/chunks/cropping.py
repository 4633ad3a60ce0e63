"""Shorter forms of a sentence: its root with every chunk that says something, less those that only frame it."""

from collections.abc import Iterator

from reparley.dialogue.lexicon import NEGATIONS, word_set
from reparley.methods.chunks.sentence import Order, Sentence, children, positions

Cut = dict[int, str]
"""By position, the tokens to leave out, each with what stands in its place, if anything."""

_ASIDES = word_set("please also just really actually still kindly hi hello hey well oh so currently")
_WANTING = word_set("want need like love prefer wish")
_ERRANDS = word_set("find book reserve search look buy purchase check schedule play send transfer make")
_ORDERS = _ERRANDS | word_set("get give tell help try recommend suggest provide show change set list add pick")
_VERDICTS = word_set("sounds seems looks works")


def crops(sentence: Sentence, keep: float) -> Iterator[Order]:
    """Each crop that keeps more than the share `keep` of the words."""
    words, asides = sum(not token.is_punct for token in sentence.doc), _asides(sentence)
    for frame in ({}, *_frames(sentence)):
        for cut in (frame, asides | frame):
            kept = [cut.get(token.i, token.i) for token in sentence.doc if cut.get(token.i) != ""]
            left = words - sum(not new and not sentence.doc[at].is_punct for at, new in cut.items())
            if cut and left > max(keep * words, 1) and sentence.values.keys().isdisjoint(cut):
                yield kept


def _asides(sentence: Sentence) -> Cut:
    """Words such as "please" and "also", with the commas that set them off."""
    words, cut = sentence.words, Cut()
    if sentence.end - sentence.start < 4 or not sentence.root.tag_.startswith("V"):
        return cut
    for at in range(sentence.end):
        if _is_aside(sentence, at):
            cut[at] = ""
            if words[at + 1 : at + 2] == [","] and (at in (0, sentence.start) or words[at - 1] == ","):
                cut[at + 1] = ""
            elif at + 1 == sentence.end and words[at - 1] == ",":
                cut[at - 1] = ""
    return cut


def _is_aside(sentence: Sentence, at: int) -> bool:
    token, word = sentence.doc[at], sentence.words[at]
    if word in ("just", "me") and sentence.passage.source.anchors[sentence.passage.at].unspoken:
        return False  # it may be the size of the party
    if word == "me":
        things = children(token.head, "dobj")
        return token.dep_ == "dative" and token.head.lower_ in _ERRANDS and any(thing.i > at for thing in things)
    if word not in _ASIDES or token.dep_ not in ("intj", "advmod") or not token.head.tag_.startswith("V"):
        return False
    if at and sentence.words[at - 1] in (*NEGATIONS, "n't", "yes", "if", "you"):
        return False  # "not really", "yes please"
    return at in (0, sentence.start) or not (any(token.children) or word in ("well", "so"))


def _frames(sentence: Sentence) -> Iterator[Cut]:
    """The subject and auxiliaries, where the verb can open the sentence without them."""
    root, words, start = sentence.root, sentence.words, sentence.start
    subjects = children(root, "nsubj")
    if len(positions(subjects)) != 1 or children(root, "neg"):
        return
    frame = {token.i: "" for token in children(root, "nsubj", "aux")}
    if min(frame) < start or not all(at in frame or words[at] in _ASIDES for at in range(start, root.i)):
        return
    said, verb = " ".join(words[at] for at in frame), words[root.i]
    if said in ("can you", "could you"):
        if verb in _ORDERS and _asks_nothing_else(sentence):
            yield frame | {at: "." for at in range(sentence.end, len(words)) if words[at] == "?"}
    elif "?" not in words:
        if (
            (said in ("that", "it", "this") and verb in _VERDICTS and root.i + 1 < sentence.end)
            or (said in ("i am", "i 'm", "i will be", "i 'll be") and root.tag_ == "VBG")
            or (said in ("i", "i will", "i 'll") and verb in ("want", "need"))
        ):
            yield frame
        if said in ("i would", "i 'd") and verb in _WANTING:
            yield frame | {max(frame): "would"}
        if said in ("i", "i would", "i 'd") and verb in _WANTING and _is_errand(sentence, root.i + 1):
            yield frame | {root.i: "", root.i + 1: ""}


def _asks_nothing_else(sentence: Sentence) -> bool:
    rest = sentence.doc[sentence.root.i :]
    if any(token.dep_ == "aux" and token.tag_ != "TO" for token in rest):
        return False
    return sentence.simple or not any(token.dep_ in ("conj", "cc") for token in rest)


def _is_errand(sentence: Sentence, at: int) -> bool:
    """Whether what is wanted, as in "to book a room", can be given as an order."""
    to, verb, *_ = *sentence.words[at : at + 2], "", ""
    return to == "to" and verb in _ERRANDS - {"check", "make", "play"} and sentence.simple
