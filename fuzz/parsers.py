"""Fuzzes the parsers that are written here, with atheris.

    python fuzz/parsers.py TARGET FOLDER [--minutes CPU_MINUTES]

A parser may refuse its input, with `ReparleyError` and nothing else. What it accepts must be written and read back
unchanged. FOLDER keeps the corpus from run to run, and one input for each distinct failure.
"""

import argparse
import os
import sys
import time
import traceback
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

if __name__ == "__main__":
    import atheris

    _PARSERS = ["formats.bio", "formats.conll", "formats.rasa.writer", "formats.uss", "pipeline.recipe"]
    for _shared in ("formats.api", "formats.native", "methods.base"):  # so that they are not instrumented
        import_module(f"reparley.{_shared}")
    with atheris.instrument_imports(include=["reparley"], enable_loader_override=False):
        for _parser in (*_PARSERS, "pipeline.yaml_file"):
            import_module(f"reparley.{_parser}")

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.errors import ReparleyError
from reparley.formats import bio, read, write
from reparley.formats.utterances import marks
from reparley.pipeline.recipe import as_document, load_recipe

SEEDS = {
    "rasa": [
        '[Oslo](city) [NYC](city:New York) [LA]{"entity": "city", "role": "from", "value": "Los Angeles"}',
        'to [Rome][{"entity": "city"}, {"entity": "place", "value": 3, "group": "\\u00e9"}] [sic]',
        'version: "3.1"\nnlu:\n- intent: go # why\n  examples: |\n    - to [Oslo](city)\n    # no\n    - go\n',
        "nlu:\n- intent: a\n  examples:\n  - text: |\n      [x](y:z)\n    metadata: {a: 1}\n  - text: 'b'",
        "nlu:\n  - synonym: z\n    examples: &e |\n      - x\n  - lookup: y\n    examples: *e\n"
        "  - {intent: a, examples: '- [x](y)'}\n",
        "---\nb: &b {examples: [{text: !!str hi}]}\nnlu:\n- <<: *b\n  intent: a\n"
        "- intent: b\n  examples: >\n   - c\n",
    ],
    "bio": [
        "fly to new york\nhi\n|O O B-city I-city\nO\n|flight\ngreet\n",
        "a b c d\n|S-x B-y E-y O\n",
        "\ufeffa b 北 京\r\n\r\n|I-x B-x B-y L-y\r\n|a#b c\r\n",
    ],
    "conll": [
        "-DOCSTART- -X- O O\n\nAda NNP B-NP I-PER\nsings VBZ B-VP O\n\n# note\n",
        "# id = 7\n# text = To Oslo, now\n# intent: go\n# slots: 3:7:city\n"
        "1\tTo\tgo\tO\n2\tOslo\tgo\tS-city\n3\t,\tgo\tO\n4\tnow\tgo\tO\n",
        "#tag\tO\r\n北\tB-city\r\n京\tL-city\r\n\r\nyes\tO\r\n",
    ],
    "uss": [
        "\nUSER\tHi\tgreet\t3,4,3\nSYSTEM\tHello\t\t\nUSER\tOVERALL\t\t4,4,5\n\nUSER\tBye\t\t3\nUSER\tOVERALL\t\t1\n",
        'user\t你好\t\t"2, 3"\twhy\tso\r\nSYSTEM\tYes\r\n\r\nUSER\tNo\r\n',
    ],
    "recipes": [
        "version: 1\ncopies: 3\ncombine: false\nmethods:\n  values:\n  drop: {rate: 0.2, turns: 1.0e-1}\n",
        "version: 1\nmethods:\n  typos: &a {weight: .5}\n  speech: {<<: *a}\n  entities: {find: [knowledge]}\n",
        "%YAML 1.2\n---\nversion: !!int 1\nmethods:\n  back-translate:\n    pivots:\n    - de\n    system: true\n"
        '  ? llm\n  : {model: "m\\u00e9"}\n',
    ],
}


def survives(format: str, source: Path, folder: Path) -> None:
    """A corpus is refused, or comes back the same from its own format and from ours."""
    try:
        corpus = read(source, format)
        dialogues = list(corpus)
    except ReparleyError:
        return
    turns = [dialogue.turns for dialogue in dialogues]
    for turn in (turn for dialogue in turns for turn in dialogue):
        assert all(0 <= span.start < span.end <= len(turn.text) for span in turn.spans)
    if not dialogues:
        return
    for to in (format, "reparley"):
        assert [dialogue.turns for dialogue in read(write(corpus, folder / to, to).path, to)] == turns
    bare = Corpus.of(Dialogue(dialogue.id, dialogue.turns) for dialogue in dialogues)  # as another format's are
    try:
        written = write(bare, folder / "bare", format)
    except ReparleyError:
        return
    again = list(read(written.path, format))
    assert written.notes or sorted(map(_said, again)) == sorted(map(_said, dialogues))


def _said(dialogue: Dialogue) -> list[str]:
    """Its texts and values, but for spacing, which formats of tokens change."""
    texts = (text for t in dialogue.turns for text in (t.text, *(t.text[s.start : s.end] for s in t.spans)))
    return ["".join(text.split()) for text in texts]


def one_file(format: str, name: str, data: bytes, folder: Path) -> None:
    (folder / name).write_bytes(data)
    survives(format, folder / name, folder)


def rasa(data: bytes, folder: Path) -> None:
    """A whole file if it has `nlu` in it, and otherwise one marked example."""
    if b"nlu" in data:
        one_file("rasa", "nlu.yml", data, folder)
        return
    with suppress(marks.MarkError):
        turn = marks.read(data.decode(errors="ignore"))
        again = marks.read(marks.write(turn, {}))
        assert (again.text, again.spans) == (turn.text, turn.spans)


def three_files(data: bytes, folder: Path) -> None:
    (source := folder / "in").mkdir()
    for name, content in zip(bio.FILES, data.split(b"|", 2), strict=False):
        (source / name).write_bytes(content)
    survives("bio", source, folder)


def recipes(data: bytes, folder: Path) -> None:
    (file := folder / "recipe.yaml").write_bytes(data)
    try:
        recipe = load_recipe(file)
    except ReparleyError:
        return
    assert load_recipe(as_document(recipe)) == recipe._replace(file=None)


TARGETS = {
    "rasa": rasa,
    "bio": three_files,
    "conll": partial(one_file, "conll", "in.conll"),
    "uss": partial(one_file, "uss", "in.txt"),
    "recipes": recipes,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    asked = parser.parse_args()
    (corpus := asked.folder / asked.target).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[asked.target]):
        (corpus / f"seed-{number}").write_bytes(seed.encode())
    runs, failures, start = 0, set(), time.process_time()

    def attempt(data: bytes) -> None:
        nonlocal runs
        runs += 1
        try:
            with TemporaryDirectory() as folder:
                TARGETS[asked.target](data, Path(folder))
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            name = f"{asked.target}-{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
            file = asked.folder / name
            if name not in failures or len(data) < file.stat().st_size:
                failures.add(name)
                file.write_bytes(data)
        if (spent := time.process_time() - start) > 60 * asked.minutes:
            print(f"{asked.target}: {spent:.0f} CPU-seconds, {runs} runs, failures: {sorted(failures)}", flush=True)
            os._exit(bool(failures))  # libFuzzer takes any other exit for a crash

    options = ["-max_len=600", "-timeout=300", f"-artifact_prefix={asked.folder / asked.target}-"]
    atheris.Setup([sys.argv[0], str(corpus), *options], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
