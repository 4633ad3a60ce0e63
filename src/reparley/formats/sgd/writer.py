"""Writing SGD's files and their companions."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from itertools import chain, count, groupby, islice
from pathlib import Path

from reparley.dialogue.corpus import Corpus, Part, Schema
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError, ReparleyError
from reparley.formats import jsonfile, sources
from reparley.formats.multiwoz.database import write_database
from reparley.formats.output import Output
from reparley.formats.scratch import Ids
from reparley.formats.sgd import dialog_acts, reader, schema
from reparley.formats.sgd.adopt import adopt, inexact_spans, is_foreign
from reparley.formats.sgd.encode import Encoder
from reparley.formats.sgd.prefixes import add_prefixes
from reparley.formats.wire import note

_PER_FILE = 128
"""As in SGD itself, for dialogues that come with no file name of its kind."""


def write(corpus: Corpus, output: Output) -> None:
    if not output.is_folder and output.path.name in (schema.FILE, dialog_acts.FILE):
        raise InputError(output.path, "this is the name of a companion file; choose another")
    _needs_schema(corpus.schema, output)  # A schema in the way is refused now, not after the work.
    survey = None if schema.is_from_file(corpus.schema) else schema.Survey()
    prefixed = schema.prefixed_domains(corpus.schema)
    _write_dialogues(corpus, output, prefixed, survey)
    services = survey.complete(corpus.schema) if survey else corpus.schema
    if _needs_schema(services, output):
        schema.write_schema(services, prefixed, output.companion(schema.FILE))
    write_database(corpus, output)


def _write_dialogues(corpus: Corpus, output: Output, prefixed: set[str], survey: schema.Survey | None) -> None:
    inexact, encoder = 0, Encoder()
    with ExitStack() as stack:
        acts = _Acts(output, stack)
        if note(corpus.extra, dialog_acts.MARK):
            acts.open()
        for name, dialogues in _files(corpus) if output.is_folder else [("", iter(corpus))]:
            with jsonfile.stream(output.main(name), b"[]") as stream:
                for dialogue in dialogues:
                    dialogue = acts.take(dialogue)
                    if is_foreign(dialogue):
                        inexact += inexact_spans(dialogue)
                        dialogue = adopt(dialogue)
                    if survey:
                        survey.add(dialogue)
                    stream.append(encoder.entry(add_prefixes(dialogue, prefixed)))
    if inexact:
        output.notes.append(f"sgd cannot hold spans whose text is not their value: {inexact:,} left out")


def _files(corpus: Corpus) -> Iterator[tuple[str, Iterator[Dialogue]]]:
    """The files of a folder, none of them empty: those of the input, or else numbered ones."""
    used: set[str] = set()
    numbered = (name for n in count(1) if (name := f"dialogues_{n:03}.json") not in used)
    for own, parts in groupby(corpus.parts(), _own_name):
        dialogues = chain.from_iterable(part.dialogues for part in parts)
        named = own and own not in used
        for first in dialogues:
            used.add(name := own if named else next(numbered))
            yield name, chain([first], dialogues if named else islice(dialogues, _PER_FILE - 1))


def _own_name(part: Part) -> str:
    match = re.search(r"(?:^|[/\\#])(dialogues_[\w-]{1,100}\.json)(?:\.gz)?\Z", part.file)
    return match[1] if match else ""


def _needs_schema(services: Schema, output: Output) -> bool:
    """Whether to write a schema. A single file makes do with one beside it, or one that its neighbours use."""
    if output.is_folder or (found := sources.companion(output.path, schema.FILE)) is None:
        return True
    if found.parent != output.path.parent and not _has_neighbours(output.path):
        return True
    if not (missing := _missing(services, schema.read_schema(found))):
        return False
    problem = f"it would be read with {found}, which lacks {', '.join(missing)}"
    raise InputError(output.path, f"{problem}; write to another folder")


def _has_neighbours(path: Path) -> bool:
    """Whether other dialogues are in a file's folder, which would be read with any companion put there."""
    return any(file != path and reader.recognise(file) for file in sources.glob(path.parent, "*.json"))


def _missing(wanted: Schema, found: Schema) -> list[str]:
    """The services that a schema lacks, or else the slots."""
    return sorted(wanted.keys() - found.keys()) or [
        f"{slot} in {domain}"
        for domain in wanted
        for slot in wanted[domain].slots
        if slot not in found[domain].slots
    ]


class _Acts:
    """The `dialog_acts.json` of an output, if the corpus or its first dialogue came with one."""

    def __init__(self, output: Output, stack: ExitStack) -> None:
        self._output, self._stack = output, stack
        self._stream: jsonfile.Stream | None = None
        self._declined = False

    @cached_property
    def _ids(self) -> Ids:
        return Ids()

    def open(self) -> jsonfile.Stream:
        if self._stream is None:
            if not self._output.is_folder:
                self._spare_existing()
            file = self._output.companion(dialog_acts.FILE)
            self._stream = self._stack.enter_context(jsonfile.stream(file, b"{}"))
        return self._stream

    def take(self, dialogue: Dialogue) -> Dialogue:
        """Write the labels of a dialogue that belong in this file, and return the rest."""
        if self._stream is None and (self._declined or not note(dialogue.extra, dialog_acts.MARK)):
            self._declined = True
            return dialogue
        if dialogue.id in self._ids:
            problem = f"two dialogues have the id {dialogue.id!r}, and {dialog_acts.FILE} can hold one"
            raise InputError(self._output.path, problem)
        self._ids.add(dialogue.id)
        dialogue, entries = dialog_acts.detach(dialogue)
        self.open().put(dialogue.id, entries)
        return dialogue

    def _spare_existing(self) -> None:
        """Neither replace nor hide the acts of other dialogues than those in the file being replaced."""
        path = self._output.path
        found = sources.companion(path, dialog_acts.FILE)
        if found is None or (found.parent != path.parent and not _has_neighbours(path)):
            return
        if (
            found.parent != path.parent
            or found.resolve() in self._output.inputs
            or not self._is_of_old_output(found)
        ):
            raise InputError(
                path, f"it needs a {dialog_acts.FILE} of its own, but {found} is there; write a folder"
            )

    def _is_of_old_output(self, found: Path) -> bool:
        try:
            old = {dialogue.id for dialogue in reader.read(self._output.path)}
        except (ReparleyError, OSError):
            return False
        return dialog_acts.ActsFile(found).entries.keys() == old
