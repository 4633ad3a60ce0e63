"""ruamel.yaml within the limits on nesting and aliases, with faults that say where."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike
from typing import Any

from ruamel.yaml import YAML, AliasEvent, MappingNode, Node, ScalarEvent, ScalarNode
from ruamel.yaml.composer import Composer
from ruamel.yaml.error import MarkedYAMLError

from reparley.dialogue import limits
from reparley.errors import InputError


class _LimitError(MarkedYAMLError):
    """Valid YAML that is refused."""


@contextmanager
def loader(path: str | PathLike[str], size: int, kind: str = "safe") -> Iterator[YAML]:
    """A loader for one text of this size. Use nothing but it in the block: any failure is blamed on the text."""
    yaml = YAML(typ=kind, pure=True)
    budget = max(limits.ALIAS_CHARACTERS, limits.ALIAS_GROWTH * size)
    yaml.Composer = partial(_Composer, budget)  # type: ignore[assignment]
    try:
        with warnings.catch_warnings(action="ignore"):  # about valid YAML, such as an anchor that is used again
            yield yaml
    except MarkedYAMLError as error:
        mark, problem = error.problem_mark or error.context_mark, error.problem or error.context
        problem = problem if isinstance(error, _LimitError) else f"not valid YAML: {problem}"
        raise InputError(path, problem, f"line {mark.line + 1}" if mark else "") from None
    except Exception as error:  # a value that does not fit its tag raises whatever Python makes of it
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise InputError(path, f"not valid YAML: {cause}") from None


class _Composer(Composer):
    """Measures each node as if its aliases were spelt out, which they never are."""

    def __init__(self, budget: int, loader: YAML) -> None:
        super().__init__(loader)
        self._budget, self._repeated, self._level = budget, 0, 0
        self._measures: dict[Node, tuple[int, int]] = {}
        """The characters and the levels of each finished list or mapping."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.parser.peek_event()
        if isinstance(event, AliasEvent):
            return self._repeat(super().compose_node(parent, index), event)
        if isinstance(event, ScalarEvent):
            return _with_whole_characters(_printable(super().compose_node(parent, index)))
        if self._level == limits.NESTING:
            raise _refusal(f"the YAML is {limits.TOO_DEEP}", event)
        self._level += 1
        node = super().compose_node(parent, index)
        self._level -= 1
        parts = (part for pair in node.value for part in pair) if isinstance(node, MappingNode) else node.value
        sizes, levels = zip((1, 0), *map(self._measure, parts), strict=True)
        self._measures[node] = sum(sizes), max(levels) + 1
        return node

    def _measure(self, node: Node) -> tuple[int, int]:
        return (len(node.value) + 1, 0) if isinstance(node, ScalarNode) else self._measures[node]

    def _repeat(self, node: Node, alias: AliasEvent) -> Node:
        if not isinstance(node, ScalarNode) and node not in self._measures:
            raise _refusal(f"the alias *{alias.anchor} is inside what it stands for", alias)
        size, levels = self._measure(node)
        self._repeated += size
        if self._repeated > self._budget:
            raise _refusal(f"its aliases repeat too much; the limit is {self._budget:,} characters", alias)
        if self._level + levels > limits.NESTING:
            raise _refusal(f"the YAML is {limits.TOO_DEEP}", alias)
        return node


def _printable(node: ScalarNode) -> ScalarNode:
    if len(node.value) > limits.DIGITS and node.tag == "tag:yaml.org,2002:int":
        raise _refusal(f"a number has more than {limits.DIGITS:,} digits, which is the limit", node)
    return node


def _with_whole_characters(node: ScalarNode) -> ScalarNode:
    """JSON writers escape an emoji as two halves, which ruamel.yaml leaves apart."""
    if node.style == '"' and not node.value.isascii():
        try:
            node.value = node.value.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            raise _refusal("an escape stands for half a character", node) from None
    return node


def _refusal(problem: str, at: Any) -> _LimitError:
    return _LimitError(problem=problem, problem_mark=at.start_mark)
