"""Rebuilds the goal of a mixed dialogue: each domain's target and sentences come with its turns."""

import re
from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import replace

from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import Goal, Target

_MARKUP = re.compile(r"<[^<>]*>")
_OTHER_NAMES = {"hotel": ("place to stay",), "restaurant": ("place to dine",), "attraction": ("places to go",)}
"""How MultiWOZ's descriptions bring up a domain."""
_ALSO = re.compile(r"^You (are )?also ")


def goal_for(goal: Goal | None, domains: Collection[str]) -> Goal | None:
    """The part of a goal that is about these domains."""
    if goal is None:
        return None
    paragraphs = _paragraphs(goal)
    sentences = tuple(sentence for domain in paragraphs if domain in domains for sentence in paragraphs[domain])
    return replace(goal, targets=tuple(t for t in goal.targets if t.domain in domains), description=sentences)


def join_goals(
    head: Goal | None, domains: Collection[str], added: Goal | None, whole: Goal | None, english: bool
) -> Goal | None:
    """The head's goal for its `domains`, then the one that is `added`, which is a part of the `whole`.

    Sentences that would be untrue are written anew. That takes English, so in other languages there is no goal.
    """
    if head is None or added is None or whole is None:
        return None
    targets = {t.domain: t for t in head.targets if t.domain in domains} | {t.domain: t for t in added.targets}
    own = _paragraphs(head)
    gone = [target.domain for target in head.targets if target.domain not in targets]
    sentences = [sentence for sentence in own[""] if not any(domain in sentence for domain in gone)]
    opening = len(sentences)
    written = {d: (own[d], head) for d in own if d in domains} | {
        d: (p, whole) for d, p in _paragraphs(added).items()
    }
    for domain in dict.fromkeys([*written, *targets]) if head.description else ():
        paragraph, origin = written.get(domain, ([], head))
        if domain not in targets:
            continue
        if not paragraph or not _still_holds(domain, paragraph, origin, targets):
            if not english:
                return None
            paragraph = list(_describe(targets[domain]))
        sentences += paragraph
    sentences[opening : opening + 1] = [_ALSO.sub(r"You \1", first) for first in sentences[opening : opening + 1]]
    return replace(head, targets=tuple(targets.values()), description=tuple(sentences))


def _named(sentence: str, domains: Collection[str]) -> list[str]:
    """The domains that a sentence names, in its order."""
    found = [
        (mention, domain)
        for domain in domains
        for name in (domain, *_OTHER_NAMES.get(domain, ()))
        for mention in find_mentions(_MARKUP.sub("", sentence), name)
    ]
    return [domain for _, domain in sorted(found)]


def _paragraphs(goal: Goal) -> dict[str, list[str]]:
    """The sentences about each domain: from the first that is about it to the next domain's. "" has the opening."""
    paragraphs: dict[str, list[str]] = {"": []}
    domains, current = [target.domain for target in goal.targets], ""
    for sentence in goal.description:
        first = next(iter(_named(sentence, domains)), current)
        if first not in paragraphs or len(goal.description) == 1:
            current = first
        paragraphs.setdefault(current, []).append(sentence)
    return paragraphs if len(goal.description) > 1 or len(domains) < 2 else {"": []}


def _still_holds(domain: str, paragraph: list[str], origin: Goal, targets: Mapping[str, Target]) -> bool:
    """Whether the domains that a paragraph refers to are still there, and share the values that they shared."""
    before = {target.domain: target for target in origin.targets}
    text = " ".join(paragraph)
    others = set(before) if find_mentions(text, "between the two") else set(_named(text, before))
    if find_mentions(text, "same"):  # "the same day", which names no domain
        others |= {d for d in before if not {*before[d].values.values()}.isdisjoint(before[domain].values.values())}
    for other in others - {domain}:
        if other not in targets:
            return False
        shared = [
            (a, b) for a, x in before[domain].values.items() for b, y in before[other].values.items() if x == y
        ]
        if any(targets[domain].values.get(a) != targets[other].values.get(b) for a, b in shared):
            return False
        if not shared and domain != "taxi" and targets[other] != before[other]:
            return False
    return True


def _describe(target: Target) -> Iterator[str]:
    def wishes(values: Mapping[str, str]) -> str:
        return " and ".join(f"the {slot} should be {value}" for slot, value in values.items())

    first = {**target.values, **target.failing}
    opening = f"You are also looking for {'an' if target.domain[:1] in 'aeiou' else 'a'} {target.domain}"
    yield f"{opening}, and {wishes(first)}" if first else opening
    if instead := {slot: value for slot, value in target.values.items() if first[slot] != value}:
        yield f"If that fails, {wishes(instead)}"
    if target.requested:
        yield f"Make sure you get the {' and the '.join(target.requested)}"
