import json

import pytest

from benchmarks.audit import audit


@pytest.fixture
def write(tmp_path):
    def write_json(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(content))
        return path

    return write_json


@pytest.fixture
def kinds(write):
    """The kinds of fault that the audit finds between the contents of two files."""

    def find(source, output, **options):
        report = audit(write("source.json", source), write("output.json", output), **options)
        assert report.made.part
        return set(report.summary()["faults"])

    return find
