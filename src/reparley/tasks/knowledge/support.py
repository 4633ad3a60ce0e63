"""Checks a response against its snippets. A generator that has seen few bad reviews turns them into good ones."""

from itertools import groupby
from operator import attrgetter

from reparley.backends import entailment
from reparley.dialogue.words import sentences
from reparley.tasks.knowledge.library import Ask
from reparley.tasks.knowledge.settings import KnowledgeSettings

UNSUPPORTED = "Here is what is written about that."


def is_supported(ask: Ask, settings: KnowledgeSettings) -> bool:
    """Whether each subject's snippets may well entail what the response states. Its questions state nothing."""
    stated = " ".join(sentence for sentence in sentences(ask.response) if not sentence.endswith("?"))
    if not (stated and settings.support):
        return True
    said = groupby(ask.cited, attrgetter("name"))
    premises = [" ".join([f"Reviews of {name}:", *(snippet.text for snippet in some)]) for name, some in said]
    return min(entailment.load(settings.judge).chances([(each, stated) for each in premises])) > settings.support
