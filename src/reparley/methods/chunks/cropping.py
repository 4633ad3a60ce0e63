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
    """Words such as "please" and "also", and a "me" that is not the party's size."""
    words, cut = sentence.words, Cut()
    counted = sentence.passage.source.anchors[sentence.passage.at].unspoken
    if sentence.end - sentence.start < 4 or not sentence.root.tag_.startswith("V"):
        return cut
    for token in sentence.doc:
        at, word = token.i, words[token.i]
        if word in _ASIDES and token.dep_ in ("intj", "advmod") and token.head.tag_.startswith("V"):
            opens = at in (0, sentence.start)
            if any(token.children) and not opens or (word in ("well", "so") and not opens):
                continue
            if (word == "just" and counted) or (at and words[at - 1] in (*NEGATIONS, "n't", "yes", "if", "you")):
                continue
            cut[at] = ""
            if words[at + 1 : at + 2] == [","] and (opens or words[at - 1] == ","):
                cut[at + 1] = ""
            elif at + 1 == sentence.end and words[at - 1] == ",":
                cut[at - 1] = ""
        elif word == "me" and token.head.lower_ in _ERRANDS and not counted:
            if token.dep_ == "dative" and any(thing.i > at for thing in children(token.head, "dobj")):
                cut[at] = ""
    return cut


def _frames(sentence: Sentence) -> Iterator[Cut]:
    """The subject and auxiliaries, where the verb can open the sentence without them."""
    root, words, start = sentence.root, sentence.words, sentence.start
    subjects, helpers = children(root, "nsubj"), children(root, "aux")
    if len(subjects) != 1 or len(positions(subjects)) > 1 or children(root, "neg"):
        return
    subject, verb = subjects[0].i, words[root.i]
    frame = {token.i: "" for token in (*subjects, *helpers)}
    if not all(at in frame or words[at] in _ASIDES for at in range(start, root.i)) or min(frame) < start:
        return
    auxiliaries = [words[helper.i] for helper in helpers]
    if words[subject] == "you" and auxiliaries in (["can"], ["could"]) and helpers[0].i < subject:
        if verb in _ORDERS and not any(
            token.dep_ == "aux" and token.tag_ != "TO" for token in sentence.doc[root.i :]
        ):
            if sentence.simple or not any(token.dep_ in ("conj", "cc") for token in sentence.doc):
                yield frame | {at: "." for at in range(sentence.end, len(words)) if words[at] == "?"}
    elif "?" in words or subject != min(frame):
        return
    elif words[subject] in ("that", "it", "this") and verb in _VERDICTS and not helpers:
        if root.i + 1 < sentence.end:
            yield frame
    elif words[subject] == "i" and root.tag_ == "VBG" and auxiliaries and "have" not in auxiliaries:
        yield frame
    elif words[subject] == "i" and verb in _WANTING:
        if auxiliaries in (["would"], ["'d"]):
            yield {subject: ""} | ({helpers[0].i: "would"} if auxiliaries == ["'d"] else {})
        elif verb in ("want", "need") and auxiliaries in ([], ["will"], ["'ll"]):
            yield frame
        if words[root.i + 1 : root.i + 2] == ["to"] and sentence.simple and (errand := children(root, "xcomp")):
            if words[errand[0].i] in _ERRANDS - {"check", "make"} and errand[0].i == root.i + 2:
                yield frame | {root.i: "", root.i + 1: ""}
