"""The `values` method: other values throughout a dialogue, with every relation between them kept."""

from typing import ClassVar

from reparley.dialogue.revision import Revision
from reparley.methods.base import Context, Method, Prepare


class Values(Method, frozen=True, kw_only=True):
    """Replace values in both speakers' text and in every label; entities move as whole rows."""

    name: ClassVar[str] = "values"
    relabels: ClassVar[bool] = True

    def start(self, context: Context) -> Prepare:
        return lambda sources: [lambda rng: Revision() for _ in sources]
