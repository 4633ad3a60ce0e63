"""One YAML file of Rasa's, with the place in its text of each block and example.

Output is made by splicing that text, so that comments, order, quoting and all other blocks stay as they are.
"""

import io
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ruamel.yaml import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.scalarstring import LiteralScalarString

from reparley.errors import InputError
from reparley.formats.rasa import NLU_KEY
from reparley.formats.yamltext import loader

_KINDS = ("intent", "synonym", "lookup", "regex")


class Entry(NamedTuple):
    """One example: the lines from `start` to `end`."""

    marked: str
    line: int
    start: int
    end: int
    before: str
    after: str
    """The lines of another example with the same metadata are `before`, its text, and `after`."""
    quoted: bool = False

    def spell(self, marked: str) -> str:
        return f"{self.before}{json.dumps(marked, ensure_ascii=False) if self.quoted else marked}{self.after}"


class Block(NamedTuple):
    """One item of `nlu:`: the lines from `start` to `end`."""

    kind: str
    name: str
    start: int
    end: int
    entries: list[Entry]


class Document(NamedTuple):
    """A file's text, which has LF line ends and its examples one below the other."""

    text: str
    blocks: list[Block]
    key_end: int = 0
    """Where the colon of `nlu:` ends."""
    version: str = ""
    others: tuple[str, ...] = ()
    """The top-level keys but `nlu` and `version`."""
    undashed: tuple[tuple[int, str], ...] = ()
    """The number and text of each line among examples that is neither one nor a comment."""


class _IrregularError(Exception):
    """Flow style, a folded or quoted string of examples, or an alias: valid, but not to be spliced line by line."""


def parse(path: str, text: str) -> Document:
    text = re.sub("\r\n?", "\n", text)
    text += "\n" * (not text.endswith("\n"))
    try:
        try:
            return _Parser(path, text).document()
        except _IrregularError:
            return _Parser(path, _in_block_style(path, text)).document()
    except _IrregularError:
        raise InputError(path, "the examples cannot be told apart; write them a line each, after `|`") from None


class _Parser:
    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self._reached = 0
        self._undashed: list[tuple[int, str]] = []

    def document(self) -> Document:
        with loader(self.path, len(self.text)) as yaml:
            root = yaml.compose(self.text)
        fields = self._fields(root, "a mapping with `nlu:` at the top") if root else {}
        version = str(fields["version"].value) if "version" in fields else ""
        others = tuple(key for key in fields if key not in ("nlu", "version"))
        if "nlu" not in fields or not fields["nlu"].value:
            return Document(self.text, [], 0, version, others)
        if not isinstance(fields["nlu"], SequenceNode):
            raise self._fault(fields["nlu"], "`nlu:` must be a list, with items such as `- intent: greet`")
        key = next(key for key, _ in root.value if key.value == "nlu")
        key_end = self.text.find(":", key.end_mark.index) + 1
        if not NLU_KEY.match(self.text[self.text.rfind("\n", 0, key.start_mark.index) + 1 : key_end].encode()):
            raise self._fault(key, "write a plain `nlu:` at the start of the line")
        blocks = [self._block(item) for item in self._items(fields["nlu"])]
        return Document(self.text, blocks, key_end, version, others, tuple(self._undashed))

    def _block(self, item: Node) -> Block:
        fields = self._fields(item, "an item such as `- intent: greet`")
        kind = next((kind for kind in _KINDS if kind in fields), "")
        if kind and not (isinstance(fields[kind], ScalarNode) and fields[kind].value):
            raise self._fault(item, f"this {kind} has no name")
        examples = fields.get("examples") if kind else None
        entries: list[Entry] = []
        if isinstance(examples, SequenceNode):
            entries = [self._item(example) for example in self._items(examples)]
        elif isinstance(examples, ScalarNode) and examples.value:
            entries = list(self._lines(examples))
        elif isinstance(examples, MappingNode):
            raise self._fault(examples, "examples are lines that start with `- `, after `examples: |`")
        return Block(kind, fields[kind].value if kind else "", *self._extent(item), entries)

    def _lines(self, examples: ScalarNode) -> Iterator[Entry]:
        """As in Rasa, a line that does not start with a dash is no example."""
        if examples.style != "|":
            raise _IrregularError
        start = self._reach(examples)
        header, *written = self.text[start : examples.end_mark.index].splitlines(keepends=True)
        start += len(header)
        lines = zip(written, examples.value.splitlines(), strict=False)
        for number, (line, content) in enumerate(lines, examples.start_mark.line + 2):
            if content.startswith("-") and (marked := content[1:].strip(" ")):
                yield Entry(marked, number, start, start + len(line), line[: line.index("-")] + "- ", "\n")
            elif content.strip()[:1] not in ("", "#") and content.strip() != "-":
                self._undashed.append((number, content.strip()))
            start += len(line)

    def _item(self, item: Node) -> Entry:
        advice = "`- text: …`; for plain lines, write `examples: |`"
        said = self._fields(item, advice).get("text")
        if not isinstance(said, ScalarNode):
            raise self._fault(item, f"expected {advice}")
        if not (said.value or said.style):
            raise self._fault(item, "this example has no text")
        (start, end), first = self._extent(item), self._reach(said)
        last = first + len(self.text[first : said.end_mark.index].rstrip())
        around = self.text[start:first], self.text[last:end]
        return Entry(said.value.strip("\n "), said.start_mark.line + 1, start, end, *around, quoted=True)

    def _fields(self, node: Node, expected: str) -> dict[str, Any]:
        if not isinstance(node, MappingNode):
            raise self._fault(node, f"expected {expected}")
        fields: dict[str, Any] = {}
        for key, value in node.value:
            if node.flow_style or key.value == "<<":
                raise _IrregularError
            if str(key.value) in fields:
                raise self._fault(key, f"`{key.value}:` is given twice")
            fields[str(key.value)] = value
        return fields

    def _items(self, node: SequenceNode) -> list[Node]:
        if node.flow_style and node.value:
            raise _IrregularError
        return list(node.value)

    def _reach(self, node: Node) -> int:
        """Where a node starts. One that was passed already is an alias, and one with an anchor may get one."""
        start: int = node.start_mark.index
        if start < self._reached or self.text[start] == "&":
            raise _IrregularError
        self._reached = start + 1
        return start

    def _extent(self, item: Node) -> tuple[int, int]:
        """From the line of an item's dash to that of its last value, without the comments that follow."""
        last = item
        while not isinstance(last, ScalarNode) and last.value and not getattr(last, "flow_style", False):
            parent, last = last, last.value[-1][1] if isinstance(last, MappingNode) else last.value[-1]
            if last.start_mark.index <= parent.start_mark.index:
                raise _IrregularError
        start = self.text.rfind("\n", 0, self.text.rindex("-", 0, item.start_mark.index)) + 1
        end = item.start_mark.index + len(self.text[item.start_mark.index : last.end_mark.index].rstrip())
        return start, self.text.index("\n", end) + 1

    def _fault(self, node: Node, problem: str) -> InputError:
        return InputError(self.path, problem, f"line {node.start_mark.line + 1}")


def _in_block_style(path: str, text: str) -> str:
    """The same content with `nlu:` laid out as Rasa's own tools would. Comments outside its items stay."""

    def plain(value: Any, key: object = None) -> Any:
        if isinstance(value, dict):
            return {name: plain(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [plain(item) for item in value]
        if isinstance(value, str):
            return LiteralScalarString(value.rstrip("\n") + "\n") if key == "examples" else "".join(value)
        return value

    with loader(path, len(text), "rt") as yaml:
        yaml.preserve_quotes, yaml.width = True, 1 << 20
        content, written = yaml.load(text), io.StringIO()
        content.fa.set_block_style()
        content["nlu"] = plain(content.get("nlu"))
        yaml.dump(content, written)
    return written.getvalue()
