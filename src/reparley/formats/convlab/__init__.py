"""The `convlab` format: ConvLab-3's unified datasets, as `data.zip` or unpacked.

One file holds all splits. The earliest split in it is the one to augment, and later ones are held out.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec import Raw

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue, Row
from reparley.errors import InputError
from reparley.formats import jsonfile, losses, sources, wire
from reparley.formats.convlab import bundle
from reparley.formats.convlab.bundle import ARCHIVE, DIALOGUES, ONTOLOGY, Member
from reparley.formats.convlab.decode import read_dialogue
from reparley.formats.convlab.encode import left_out, write_dialogue
from reparley.formats.convlab.ontology import Deriver, Ontology, domain_of_table, read_table
from reparley.formats.convlab.records import NAME, DialogueEntry
from reparley.formats.output import Output

FILES = (ARCHIVE, DIALOGUES, ONTOLOGY, "*_db.json", "*DB.json")
LACKS = (
    "canonical values",
    "two calls to a service in one turn",
    "intents of whole utterances",
    "system prompts",
    "citations",
    "ratings",
)

_SPLIT = re.compile(rb'"data_split"\s*:\s*"([^"]*)"')
_PLAIN_NAME = re.compile(r"\w[\w. -]*")


def recognise(path: Path) -> bool:
    return bool(_data_files(path))


def read(path: Path) -> Corpus:
    file, *others = _data_files(path) or sources.require(path, DIALOGUES, _fits)
    if others:
        raise InputError(path, f"this folder holds several corpora; give one, such as {file}")
    zipped = bundle.is_archive(file)
    files = bundle.members(file) if zipped else _companions(file) | {DIALOGUES: Member(file)}
    if (dialogues := files.pop(DIALOGUES, None)) is None:
        raise InputError(file, f"the archive has no {DIALOGUES}")
    contents = {name: member.content() for name, member in files.items()}
    schema = files[ONTOLOGY].decode(contents[ONTOLOGY], Ontology).schema() if ONTOLOGY in files else {}
    database = {
        domain: read_table(domain, member.decode(contents[name], tuple[Row, ...]))
        for name, member in files.items()
        if (domain := domain_of_table(name, schema))
    }
    return Corpus(
        parts=lambda: [Part(str(file), _read_dialogues(dialogues))],
        schema=schema,
        database=database,
        format=NAME,
        inputs=tuple(dict.fromkeys([path, file, *(member.path for member in files.values())])),
        # Latin-1 gives every byte a character, so any file comes back as it was.
        extra={NAME: {name: data.decode("latin-1") for name, data in contents.items()}, "unzipped": not zipped},
    )


def write(corpus: Corpus, output: Output) -> None:
    """A `.zip`, or a folder that holds one, has everything. Any other file has the dialogues alone."""
    zipped = output.suffix == ".zip" or (output.is_folder and not wire.note(corpus.extra, "unzipped"))
    kept = wire.note(corpus.extra, NAME, {})
    files = {name: text.encode("latin-1") for name, text in kept.items() if _PLAIN_NAME.fullmatch(name)}
    deriver = None if ONTOLOGY in files else Deriver(corpus.schema)
    main = output.companion(DIALOGUES) if zipped else output.main(DIALOGUES)
    lost = Counter[str]()
    with jsonfile.stream(main, b"[]") as stream:
        for dialogue in corpus:
            stream.append(entry := write_dialogue(dialogue, corpus.schema))
            lost.update(left_out(dialogue, entry))
            if deriver:
                deriver.add(entry)
    output.notes.extend(losses.counted(NAME, lost))
    if not (zipped or output.is_folder):
        if corpus.schema or corpus.database:
            output.notes.append("one JSON file cannot hold the ontology or a database: write a .zip or a folder")
        return
    if deriver:
        tables = {f"{domain}_db.json": rows for domain, rows in corpus.database.items()}
        made = {ONTOLOGY: deriver.ontology(), **tables}
        files |= {name: wire.encode(value) for name, value in made.items() if _PLAIN_NAME.fullmatch(name)}
    for name, data in files.items():
        output.companion(name).write_bytes(data)
    if zipped:
        bundle.pack(output.main(ARCHIVE), [main, *map(output.companion, files)])


def _fits(head: bytes) -> bool:
    return head.startswith(b"[") and re.search(rb'"(?:utt_idx|data_split)"\s*:', head) is not None


def _data_files(path: Path) -> list[Path]:
    """In a folder, the archive comes before its unpacked dialogues, and those before a sample of them."""
    if path.is_file():
        return [path] if _fits(sources.head(path)) or _holds_dialogues(path) else []
    if _holds_dialogues(path / ARCHIVE):
        return [path / ARCHIVE]
    named = (*sources.glob(path, DIALOGUES), *sources.glob(path, f"data/{DIALOGUES}"))
    for files in (named[:1], sources.glob(path, "[!.]*.json")):
        if fitting := [file for file in files if file.is_file() and _fits(sources.head(file))]:
            return fitting
    return []


def _holds_dialogues(path: Path) -> bool:
    return sources.suffix(path) == ".zip" and bundle.is_archive(path) and DIALOGUES in bundle.members(path)


def _companions(file: Path) -> dict[str, Member]:
    """The ontology and tables beside a file of dialogues, or in the archive that it is a sample of."""
    if ontology := sources.find(file.parent, ONTOLOGY):
        found = [ontology, *sources.glob(file.parent, "*[dD][bB].json")]
        return {member.name: member for member in map(Member, found) if member.path != file}
    archive = file.parent / ARCHIVE
    return bundle.members(archive) if sources.name(file) == "dummy_data.json" and _holds_dialogues(archive) else {}


def _read_dialogues(file: Member) -> Iterator[Dialogue]:
    data = file.content()
    if not (entries := file.decode(data, list[Raw])):
        raise InputError(file.path, sources.NO_DIALOGUES)
    earliest = _earliest(data)
    for number, raw in enumerate(entries, 1):
        try:
            entry = wire.decode(raw, DialogueEntry)
        except jsonfile.FAULTS as error:
            place = jsonfile.dialogue_place(raw, "dialogue_id", f"dialogue {number} of the list")
            raise file.fault(error, place=place) from None
        try:
            yield read_dialogue(entry, _rank(entry.data_split or "") > earliest)
        except ValueError as error:
            raise InputError(file.path, str(error), f"dialogue {entry.dialogue_id}") from None


def _rank(split: str) -> int:
    """Training data, then validation data, then test data."""
    return 2 if "test" in split.lower() else 1 if split.lower().startswith(("val", "dev")) else 0


def _earliest(data: bytes) -> int:
    ranks = set()
    for found in _SPLIT.finditer(data):
        ranks.add(_rank(found[1].decode(errors="replace")))
        if 0 in ranks:
            break
    return min(ranks, default=0)
