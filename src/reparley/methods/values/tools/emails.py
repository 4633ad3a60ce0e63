"""Email addresses. One that is made up lies at a domain that reaches nobody."""

import re
from collections.abc import Iterator
from random import Random

from reparley.dialogue.kinds import Kind
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.words import parts
from reparley.methods.values import cues
from reparley.methods.values.generators import EXAMPLE_DOMAINS, person_name
from reparley.methods.values.tools.swaps import Claims, Swap, tie
from reparley.methods.values.value import Mention

_EMAIL = re.compile(r"(?<![\w.+-])[A-Za-z0-9][\w.+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+")
_OFFICES = word_set("support info sales help admin contact billing service hello team office noreply orders hr")
_NO_OWNERS = word_set("mail email live me com org net co")


class Emails:
    """The addresses of people, not of offices. Their domains are claimed at once, before any name can be."""

    def __init__(self, claims: Claims) -> None:
        self._claims = claims
        self.mailboxes: dict[tuple[str, str], list[Mention]] = {}
        """(what precedes the @, the domain), in lower case → the mentions of the former."""
        hosts: dict[str, list[Mention]] = {}
        for at, start, end, said in claims.transcript.search(_EMAIL):
            box, _, host = said.partition("@")
            if parts(box)[0] not in _OFFICES and claims.is_free(at, start, end):
                key = box.lower(), host.lower()
                self.mailboxes.setdefault(key, []).append(Mention(at, start, start + len(box), box))
                hosts.setdefault(host.lower(), []).append(Mention(at, end - len(host), end, host))
        self._domains = {
            host: self._domain(host, found) for host, found in hosts.items() if host not in EXAMPLE_DOMAINS
        }

    def swaps(self, people: list[Swap]) -> Iterator[Swap]:
        """Each address goes with the person whose name it holds. One that holds none becomes somebody's."""
        for (_, host), mentions in self.mailboxes.items():
            at, start, end, _ = mentions[0]
            holders = [
                person
                for person in people
                if any(m.at == at and start <= m.start < end for value in person.values for m in value.mentions)
            ]
            if not holders:
                holders.append(self._mailbox(mentions))
                yield holders[0]
            for holder in holders if host in self._domains else ():
                tie(holder, self._domains[host])
        yield from self._domains.values()

    def _mailbox(self, mentions: list[Mention]) -> Swap:
        claims = self._claims
        value = claims.claim(Kind.CODE, mentions[0].said, mentions)
        words = re.findall("[a-z]{3,}", value.name.lower())

        def draw(rng: Random) -> list[str]:
            return [f"{person_name('', rng)}.{person_name('family', rng)}".lower()]

        def veto() -> bool:
            """Its letters may be a name that the transcript has elsewhere: `jdoe` and "Mr Doe"."""
            others = [other for other in claims.spare - cues.COMMON if len(other) > 2]
            recurs = any(
                word in other or word.endswith(other) or word.startswith(other)
                for word in words
                for other in others
            )
            return recurs or claims.transcript.first_role(mentions) not in ("user", "result")

        return Swap([value], draw, veto)

    def _domain(self, host: str, mentions: list[Mention]) -> Swap:
        """It stays if its owner is spoken of: "my Acme address"."""
        claims, owners = self._claims, set(parts(host)[:-1]) - _NO_OWNERS
        value = claims.claim(Kind.CODE, host, mentions)
        return Swap([value], lambda rng: [rng.choice(EXAMPLE_DOMAINS)], lambda: not claims.spare.isdisjoint(owners))
