"""Draws one new way to say an utterance: afresh from its acts where they allow that, or clause by clause."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import ClassVar

from reparley.dialogue.edit import Rewrite
from reparley.dialogue.lexicon import PLAIN, QUESTIONS, word_set
from reparley.methods.phrases import forms
from reparley.methods.phrases.bank import Bank
from reparley.methods.phrases.clauses import VALUE, Clause
from reparley.methods.phrases.informing import Informer
from reparley.methods.phrases.roles import slot_noun
from reparley.methods.phrases.style import Pieces, Splice, cased, fill, unmarked
from reparley.methods.phrases.utterance import ASKING, Utterance

_AFRESH = 0.8
"""How often a turn that can be written afresh is. Otherwise some of the user's own words stay."""
_SPELT_OUT = 0.4
"""How often an offer that was taken in silence is taken in words."""
_OPENED = 0.5
"""How often a reply that nothing else changes is given an opener. A first turn always is."""
_OPENING = (PLAIN | QUESTIONS | ASKING | word_set("there in on at for from to")) - word_set(
    "and so also well oh actually then hi hello hey please just um uh hmm need needs want wanted like looking"
)
_BEFORE_ALSO = re.compile(r"^(I'm|I'd|I'll|I am|I would|I will|I was|I(?= need| want)|(?:Can|Could) (?:you|I)) ")
_LEADING_ON = word_set("also now then actually well oh hmm um")
_NO_ANSWERS = forms.QUESTIONS | {"hello", "no preference", "unsure"}


class Speaker:
    """One draw for one utterance."""

    synonyms: ClassVar[tuple[str, ...]] = ("synonyms",)
    """The sections of the bank that it takes them from."""

    def __init__(self, utterance: Utterance, bank: Bank, rng: Random) -> None:
        self._utterance, self._situation, self._bank, self._rng = utterance, utterance.situation, bank, rng

    def rewrite(self) -> Rewrite:
        """Empty if this draw changes nothing."""
        utterance = self._utterance
        if not utterance.clauses:
            return []
        splices = self._afresh() if utterance.by_acts and self._rng.random() < _AFRESH else []
        splices = splices or self._by_clause() or (self._afresh() if utterance.by_acts else self._opener())
        return utterance.style.splice(utterance.text, splices) if splices else []

    def _afresh(self) -> list[Splice]:
        utterance, situation, rng = self._utterance, self._situation, self._rng
        sections = [*(utterance.answers or ())]
        if sections[-1:] == ["goodbye"] and "nothing else" not in sections:
            sections[-1:] = rng.choice((["done"], ["done"], ["done", "goodbye"], ["goodbye"]))
        sentences = [self._say(section) for section in sections]
        if utterance.details and situation.picks:
            sentences[0] = Informer(self._bank, rng).pick(utterance.details[0])
        elif utterance.details:
            changing = situation.replaced and situation.does("negate")
            sentences.append(Informer(self._bank, rng).say(utterance.details, situation.asked, changing))
        for _, slot in situation.indifferent:
            if situation.asked == [slot] and not utterance.details:
                sentences.append(self._say("no preference"))
            elif line := self._bank.say("any", rng):
                sentences.append([line.replace("{slot}", slot_noun(slot))])
        first, last = utterance.clauses[0], utterance.clauses[-1]
        if not (pieces := _paragraph(sentences)):
            return []
        return [self._put(first._replace(opens=True), last._replace(free=True), pieces)._replace(start=0)]

    def _by_clause(self) -> list[Splice]:
        clauses = self._utterance.clauses
        answered, answer = self._answer()
        splices: list[Splice] = []
        for at, clause in enumerate(clauses[answered:], answered):
            if answer and at == answered:
                clause = clause._replace(opens=True)
            if clause.formula:
                splices += self._formula(clause)
            elif informed := self._inform(at, clause):
                splices.append(informed)
            else:
                framed = self._frame(clause)
                taken = framed[0].end if framed else 0
                splices += framed + [splice for splice in self._synonyms(clause) if splice.start >= taken]
        if not answer:
            return splices
        word, text = clauses[answered].words[0], self._utterance.text
        if word.text != VALUE and not any(splice.start == word.start for splice in splices):
            splices.append(Splice(word.start, word.end, cased([text[word.start : word.end].lower()], True)))
        return [Splice(clauses[0].start, word.start, [*answer, " "]), *splices]

    def _answer(self) -> tuple[int, Pieces]:
        """Where acts say what the opening set phrases do: how many those are, and sentences to replace them."""
        situation, clauses = self._situation, self._utterance.clauses
        count = next((at for at, c in enumerate(clauses) if not c.formula or c.formula in _NO_ANSWERS), 0)
        while count and clauses[count - 1].text in _LEADING_ON:
            count -= 1
        sections = self._utterance.answers if situation.exact else None
        if not sections:
            return 0, []
        if not count:  # "Book it" takes the offer without a word, so a word can be added
            silent = sections == ["accept"] and forms.find_frame(clauses[0].text) and VALUE not in clauses[0].text
            return 0, (self._say("accept") or []) if silent and self._rng.random() < _SPELT_OUT else []
        if clauses[count].words[0].text == VALUE and not clauses[count].opens:
            return 0, []
        if "goodbye" in sections and any(clause.formula in ("done", "goodbye") for clause in clauses[:count]):
            return 0, []  # they say goodbye, which the new sentences would not
        thanked = any("thank" in clause.formula for clause in clauses[:count])
        later = {"alternatives", "goodbye", *(() if thanked else ("thank", "thanks"))}
        pieces = _paragraph([self._say(section) for section in sections if section not in later])
        return (count, pieces) if pieces else (0, [])

    def _formula(self, clause: Clause) -> list[Splice]:
        situation, section = self._situation, clause.formula
        if section in ("approve", "fine"):
            refusing = any(other.formula in ("no", "no thanks", "not now") for other in self._utterance.clauses)
            if refusing or (section == "fine" and (situation.disappointed or not situation.system.text)):
                return []
            chosen = situation.heard("recommend") and clause.opens and clause.free
            section = "accept" if chosen and len(self._utterance.clauses) > 1 else "approve"
        if section in ("aside", "not now") or (section in ("yes", "no", "okay") and self._rng.random() < 0.4):
            return []
        asks = section in forms.QUESTIONS
        alone = clause.opens and clause.free

        def fits(line: str) -> bool:
            return (clause.free or line.endswith("?") == asks) and (alone or "," not in line)

        line = self._bank.say(section, self._rng, fits)
        return [self._put(clause, clause, [line])] if line else []

    def _inform(self, at: int, clause: Clause) -> Splice | None:
        details, situation = self._utterance.informing.get(at), self._situation
        if not details or not clause.free or self._rng.random() > _AFRESH:
            return None
        runs_on = not self._utterance.text[: clause.start].rstrip().endswith(",")
        if not clause.opens and (runs_on or any(detail.leads for detail in details)):
            return None  # "No it is for two" would become "No for two"
        alone = all(other is clause or other.formula for other in self._utterance.clauses)
        pieces = Informer(self._bank, self._rng).say(details, situation.asked if alone else (), False)
        return self._put(clause, clause, pieces) if pieces else None

    def _find_frame(self, clause: Clause) -> forms.Frame | None:
        return forms.find_frame(clause.text)

    def _frame(self, clause: Clause) -> list[Splice]:
        """New words around the rest of a clause, which stays where it is."""
        if not (frame := self._find_frame(clause)) or (frame.section == "like" and self._situation.turn.acts):
            return []  # where there are acts, "I like Oslo" makes a choice, which "I'm fond of Oslo" does not
        rest = list(clause.words[clause.word_at(frame.length) :])
        while len(rest) > 1 and rest[-1].text in ("please", ","):
            rest.pop()
        simple = clause.free and not forms.is_compound(" ".join([word.text for word in rest]))
        asks = clause.words[0].text in ASKING
        others = [other.text for other in self._utterance.clauses if other is not clause]
        polite = "please" in " ".join(others if simple else [*others, clause.text[frame.length :]])

        def fits(line: str) -> bool:
            return (simple or line.endswith("{}?" if asks else "{}.")) and not (polite and "please" in line.lower())

        if not (line := self._bank.say(frame.section, self._rng, fits)):
            return []
        if frame.also and not (line := self._with_also(line, clause)):
            return []
        before, _, after = line.partition("{}")
        head: Pieces = [before + frame.subject]
        start = rest[0].start
        if not frame.length:  # an order, whose verb loses its capital
            head, start = [before + rest[0].text], rest[0].end
        splices = [Splice(clause.start, start, cased(head, clause.opens))]
        if simple:
            ending = after if clause.mark else after[:-1]
            splices.append(Splice(rest[-1].end, clause.mark.end if clause.mark else clause.end, [ending]))
        return splices

    def _with_also(self, line: str, clause: Clause) -> str | None:
        if (inside := _BEFORE_ALSO.sub(r"\1 also ", line)) != line:
            return inside
        opener = self._bank.say("also", self._rng) if clause.opens else None
        return opener and f"{opener.partition('{}')[0]}{cased([line], False)[0]}"

    def _synonyms(self, clause: Clause) -> Iterator[Splice]:
        words, said, done = clause.words, clause.text.split(" "), 0
        table = self._bank.synonyms(self.synonyms)
        for at, word in enumerate(said):
            for phrase, others in table.get(word, ()) if at >= done else ():
                if said[at : at + len(phrase)] == phrase and self._rng.random() < 0.7:
                    done = at + len(phrase) - (phrase[-1] == VALUE)
                    new = self._rng.choice(others).removesuffix(f" {VALUE}")
                    capital = clause.opens and not at
                    yield Splice(words[at].start, words[done - 1].end, cased([new], True) if capital else [new])
                    break

    def _opener(self) -> list[Splice]:
        clause = next((clause for clause in self._utterance.clauses if not clause.formula), None)
        if not clause or not clause.opens or len(clause.words) < 4:
            return []
        if self._situation.system.text and self._rng.random() > _OPENED:
            return []
        first = clause.words[0]
        asks = first.text in ASKING and (clause.mark is None or "?" in clause.mark.text)
        if first.text not in _OPENING or not (asks or clause is self._utterance.clauses[0]):
            return []
        section = "question opener" if asks else "opener"
        if not (line := self._bank.say(section, self._rng, self._utterance.style.can_open)):
            return []
        word = cased([self._utterance.text[first.start : first.end]], False)
        return [Splice(first.start, first.end, fill(line.partition("{}")[0] + "{}", word))]

    def _say(self, section: str) -> Pieces | None:
        line = self._bank.say(section, self._rng)
        return [line] if line else None

    def _put(self, first: Clause, last: Clause, pieces: Pieces) -> Splice:
        """Sentences in place of a run of clauses, fitted to the punctuation around them."""
        body, mark = unmarked(cased(pieces, first.opens))
        if last.free and last.mark:
            return Splice(first.start, last.mark.end, [*body, mark])
        runs_on = self._utterance.text[last.end :].lstrip(" ")[:1].isalnum()
        return Splice(first.start, last.end, [*body, ","] if runs_on else body)


def _paragraph(sentences: Sequence[Pieces | None]) -> Pieces:
    """Empty if one of the sentences could not be said."""
    pieces: Pieces = []
    for sentence in sentences:
        if not sentence:
            return []
        pieces += [" ", *cased(sentence, True)] if pieces else cased(sentence, True)
    return pieces
