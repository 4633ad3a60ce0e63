"""A corpus chooses no path, and nothing reaches the network unasked."""

import os
import re
import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import pytest

import chats
import reparley
from reparley import Act, Call, Corpus, Dialogue, InputError, Service, Slot, Span, State, Turn, read, write
from reparley.dialogue.corpus import Part
from reparley.dialogue.model import Citation, Document, Subject
from reparley.formats import FORMATS
from tiny_trainees import CITIES

OFFLINE = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print(event, arguments[-1], flush=True)  # a library may swallow the error
        raise ConnectionRefusedError

sys.addaudithook(refuse)
"""
EVERYDAY = """
import reparley as r

done = r.run_demo("demo")
r.save(r.augment("tools.jsonl"), "tools-out.jsonl", report="page.html")
assert r.check("tools.jsonl").faults
few = r.Corpus.of(list(r.read(done.original))[:3])
for model in sys.argv[1], "someone/cached":
    recipe = {"version": 1, "methods": {"contextual-substitute": {"model": model}}}
    assert list(r.augment(few, recipe=recipe, copies=1))
r.train("state", few, "model", settings={"base": sys.argv[2], "steps": 1})
r.score("state", few, r.predict("model", few))
"""


@pytest.fixture(params=["../../../escaped", "{}/escaped"], ids=["relative", "absolute"])
def name(request, tmp_path):
    return request.param.format(tmp_path)


@pytest.fixture
def output(tmp_path):
    """A path so deep that any escape would land in `tmp_path`. Afterwards, nothing may be there but that path."""
    yield (path := tmp_path / "a" / "b" / "c" / "d" / "out")
    assert not list(tmp_path.rglob("*escaped*"))
    assert all(found.is_relative_to(path.parent) or found in path.parents for found in tmp_path.rglob("*"))


def named(name, count=1):
    """A corpus in which all that has a name has this one."""

    def dialogue(n, city):
        labels = (Span(3, 3 + len(city), name, name),), (Act("inform", name, name, (city,)),)
        asked = Turn("user", f"To {city} please", *labels, (State(name, {name: (city,)}, name),), intent=name)
        cited = Citation(name, name, "faq", name)
        answer = Turn("system", "Booked.", calls=(Call(name, name, {name: city}, ()),), citations=(cited,))
        return Dialogue(f"{name}{n}", (asked, answer), (name,))

    subject = Subject(name, name, name, (Document("faq", name, {"question": "Why?", "answer": "So."}),))
    dialogues = [dialogue(n, city) for n, city in enumerate(CITIES[:count])]
    corpus = Corpus.of([], {name: Service({name: Slot()})}, {name: [{name: "Oslo"}]}, [subject])
    return replace(corpus, parts=lambda: [Part(f"in.jsonl#{name}.json", dialogues)])


@pytest.mark.parametrize("to", FORMATS)
def test_no_writer_makes_a_path_of_a_name(name, output, to):
    [dialogue] = read(write(named(name), output, to).path)
    assert "To Oslo please" in [turn.text for turn in dialogue.turns]


def test_nor_do_reports_models_and_results(name, output, tiny_bert):
    corpus, settings = named(name, 8), {"base": tiny_bert, "steps": 1}
    reparley.save(reparley.augment(corpus), output, report=output.with_name("report.html"))
    reparley.train("nlu", corpus, output.with_name("model"), settings=settings)
    train, test = (corpus.where(lambda one, odd=odd: int(one.id[-1]) % 2 == odd) for odd in (0, 1))
    reparley.lift("state", train, test, settings=settings, seeds=1, workers=1, output=output.with_name("lift"))
    assert sorted(path.name for path in output.parent.iterdir()) == ["lift", "model", "out", "report.html"]


def test_the_files_that_a_corpus_carries_along_stay_in_the_output(name, output):
    project = {"data/nlu.yml": "nlu:\n- intent: a\n  examples: |\n    - Hi\n", f"{name}.yml": "theirs"}
    extra = {"rasa": {"files": project, "nlu": ["data/nlu.yml"]}, "convlab": {name: "theirs"}}
    source = write(replace(named("a"), extra=extra), output.with_name("in.jsonl")).path
    with pytest.raises(InputError, match="the corpus names a file outside the output"):
        reparley.convert(source, output, "rasa")
    assert reparley.convert(source, output, "convlab").dialogues == 1


def test_nothing_reaches_the_network_with_models_that_are_on_disk(tmp_path, tiny_masked_lm, tiny_bert):
    """In a new process with empty caches, so that what libraries do on import, or once a day, counts too."""
    cached, revision = tmp_path / "hub" / "hub" / "models--someone--cached", "0" * 40
    shutil.copytree(tiny_masked_lm, cached / "snapshots" / revision)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(revision)
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("HF_", "TRANSFORMERS_"))}
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{own.getsockname()[1]}"
        environment |= {"HF_HOME": str(tmp_path / "hub"), "HF_ENDPOINT": address, "REPARLEY_CACHE": str(tmp_path)}
        tool = chats.tool("find", city={"$ref": f"{address}/city.json"})
        said = chats.user("To Oslo"), chats.call("find", {"city": "Oslo"}, "ok")
        chats.save(tmp_path / "tools.jsonl", chats.chat(*said, tools=[tool]))
        proof = f"\nimport socket; socket.socket().connect({own.getsockname()})"
        command = [sys.executable, "-c", OFFLINE + EVERYDAY + proof, tiny_masked_lm, tiny_bert]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=900)
        assert done.stdout == f"socket.connect {own.getsockname()}\n", done.stderr
    assert not re.search(r"""(?:src|href)=["']?(?:https?:)?//""", (tmp_path / "page.html").read_text("utf-8"))
