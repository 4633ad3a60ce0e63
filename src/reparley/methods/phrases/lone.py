"""Says a lone utterance anew, such as an example of Rasa's. With no dialogue to fit, more frames suit it."""

import re
from random import Random

from reparley.dialogue.edit import Rewrite
from reparley.dialogue.kinds import slot_words
from reparley.dialogue.lexicon import AUXILIARIES, MEANINGFUL, MODALS, PLAIN, word_set
from reparley.methods.phrases.bank import Bank
from reparley.methods.phrases.carriers import carriers, spell_roles
from reparley.methods.phrases.clauses import VALUE, Clause
from reparley.methods.phrases.forms import Frame, is_compound
from reparley.methods.phrases.moods import is_question, lone_frame
from reparley.methods.phrases.speaker import Speaker
from reparley.methods.phrases.style import Pieces, Splice, cased
from reparley.methods.phrases.utterance import Utterance
from reparley.methods.phrases.verbs import another_opening

_BOTH = 0.2
"""How often an utterance that was reworded gets an opener too."""
_FEWEST = 3
"""Words. Around fewer, an opener or a closer would be most of what is said."""
_ENGLISH = PLAIN | MEANINGFUL | AUXILIARIES
_SHARED = word_set("a me no in so was will am hi do i on as")
"""English words that other languages have too."""
_OPENED = word_set(
    "so well oh ah um uh hm hmm hi hello hey ok okay and but also now then actually sorry wait lol wow"
)
_SENTENTIAL = AUXILIARIES | word_set("i you u we it he she they not please pls plz thanks thank what how ? , '")
_INFORMING = word_set("inform enter provide")
_NOUN_PHRASE = re.compile(r"(?:an?|the|my|our|\{\})(?= )(?: \{\})*(?: (?!\w+(?:s|ed)\b|me\b)\w+){0,2}")
"""Short, and with nothing that looks like a verb: "the past month", but not "the bot speaks Dutch"."""
_CAPITALISED = re.compile(r"(?:A|[A-Z][a-z]+)\b")


class LoneSpeaker(Speaker):
    """One draw for a lone utterance in English."""

    synonyms = ("synonyms", "lone synonyms")

    def __init__(self, utterance: Utterance, bank: Bank, rng: Random, request: bool) -> None:
        super().__init__(utterance, bank, rng)
        self._request = request
        """Its intent is one of the corpus's `Requests`."""

    def rewrite(self) -> Rewrite:
        utterance, rng = self._utterance, self._rng
        if not utterance.clauses:
            return []
        splices = self._by_clause()
        if not any(splice.start == 0 for splice in splices) and rng.random() < 0.5:
            splices += self._around_fragment()
        for clause in utterance.clauses:
            for new in carriers(clause, self._roles(clause), rng):
                if not any(new.start < other.end and other.start < new.end for other in splices):
                    splices.append(new)
        pieces = list(utterance.style.splice(utterance.text, splices))
        if not splices or rng.random() < _BOTH:
            return self._opened(pieces, bool(splices)) or (pieces if splices else [])
        return pieces

    def _roles(self, clause: Clause) -> str:
        return spell_roles(self._utterance.text, clause, self._utterance.anchors.spoken)

    def _frame(self, clause: Clause) -> list[Splice]:
        if clause.free and not is_compound(clause.text):
            mark = clause.mark.text if clause.mark else ""
            if found := another_opening(self._roles(clause), mark, self._rng):
                return [Splice(clause.start, clause.words[found[0] - 1].end, cased([found[1]], clause.opens))]
        return super()._frame(clause)

    def _find_frame(self, clause: Clause) -> Frame | None:
        frame = lone_frame(clause.text, self._request)
        if not frame or frame.length:
            return frame
        questioned = clause.mark is not None and "?" in clause.mark.text  # "need help?" has another subject
        return None if questioned or not clause.free else frame

    def _around_fragment(self) -> list[Splice]:
        """Words that make an answer or a request of a phrase with no verb, if its intent is one."""
        clause, *others = self._utterance.clauses
        words = clause.text.split()
        if others or clause.formula or not _SENTENTIAL.isdisjoint(words) or self._find_frame(clause):
            return []
        if is_question(clause) or (clause.mark and clause.mark.text != ".") or not self._is_english():
            return []
        if not _INFORMING.isdisjoint(slot_words(self._situation.turn.intent)):
            section = "lone answer" if _NOUN_PHRASE.fullmatch(clause.text) else ""
        else:
            plain = (words[-1].isalnum() or words[-1] == VALUE) and not words[0].endswith("ing")
            section = "lone request" if self._request and plain else ""
        if not (line := section and self._bank.say(section, self._rng)):
            return []
        before, _, after = line[:-1].partition("{}")
        first = clause.words[0]
        head = Splice(first.start, first.start, [before])
        if before and first.text != VALUE:
            head = Splice(first.start, first.end, [before + first.text])
        return [head, Splice(clause.end, clause.end, [after])]

    def _opened(self, pieces: Pieces, reworded: bool) -> Pieces:
        """The same after an opener; empty if none suits."""
        clause, style = self._utterance.clauses[0], self._utterance.style
        if clause.words[0].text in _OPENED or clause.start or not self._is_english():
            return []
        if reworded and clause.formula:
            return []
        if not self._request or clause.formula:
            if not reworded:  # "um" and the source is no new example
                return []
            section = "lone opener"
        else:
            inquires = is_question(clause) and not reworded and clause.words[0].text not in MODALS
            section = "lone question opener" if inquires else "request opener"
        line, rest = self._bank.say(section, self._rng), self._lowered(pieces)
        return [style.write(line.partition("{}")[0]), *rest] if line and rest else []

    def _lowered(self, pieces: Pieces) -> Pieces:
        """Without the capital of the first word, unless that is a value's. Empty if it may be a name's."""
        first, utterance = pieces[0], self._utterance
        if isinstance(first, str):
            return pieces if utterance.style.upper else cased(pieces, False)
        word = _CAPITALISED.match(utterance.text, 0, first[1])
        if not word or any(span.start == 0 for span in self._situation.turn.spans):
            return pieces
        if utterance.clauses[0].words[0].text == VALUE:
            return []
        rest = [(word.end(), first[1])] if word.end() < first[1] else []
        return [word[0].lower(), *rest, *pieces[1:]]

    def _is_english(self) -> bool:
        """Whether it is long enough, and surely English: a corpus may have an intent for other languages."""
        utterance = self._utterance
        words = {word.text for clause in utterance.clauses for word in clause.words}
        if sum(word[0].isalnum() for word in utterance.text.split()) < _FEWEST:
            return False
        return self._request or bool(utterance.situation.turn.spans) or not _ENGLISH.isdisjoint(words - _SHARED)
