import csv
import json
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

import reparley
from reparley import Act, Corpus, Dialogue, Goal, InputError, ReparleyError, Span, State, Target, Turn
from reparley.dialogue.states import beliefs
from reparley.studies.design import Treatment
from reparley.studies.domains import domains_of, without_domain
from reparley.studies.groups import GroupData, Library
from reparley.studies.study_file import BUILT_IN, StudyFile
from tiny_trainees import CITIES, DAYS, toy_corpus

SGD = Path(__file__).parents[2] / "benchmarks/studies/sgd_few_shot.yaml"
HEAD = "version: 1\ntask: state\ntrain: toy.jsonl\ntest_size: 10\n"


def telling(id, **wanted):
    """The user names a value for each domain in turn: a city for `coach` and `hotel`, and a day for any other."""
    turns, states = [], []
    for domain, value in wanted.items():
        slot, opening = "city" if value in CITIES else "day", f"{id} I need a {domain} for "
        states.append(State(domain, {slot: (value,)}))
        spans, acts = (
            (Span(len(opening), len(opening + value), slot, domain),),
            (Act("inform", domain, slot, (value,)),),
        )
        turns += [
            Turn("user", opening + value, spans, acts, tuple(states)),
            Turn("system", "Booked.", acts=(Act("book", domain),)),
        ]
    return Dialogue(id, tuple(turns), tuple(wanted))


def two_domains():
    rng = Random(0)
    kinds = [("coach",), ("table",), ("coach", "table")] * 20
    return [
        telling(f"d{n}", **{domain: rng.choice(CITIES if domain == "coach" else DAYS) for domain in domains})
        for n, domains in enumerate(kinds)
    ]


@pytest.fixture
def written(tmp_path):
    def write(text, dialogues=None):
        reparley.write(Corpus.of(dialogues or toy_corpus(60)), tmp_path / "toy.jsonl", force=True)
        (tmp_path / "study.yaml").write_text(text)
        return tmp_path / "study.yaml"

    return write


def groups_of(file, data, profile=None):
    design = StudyFile(file, profile).design
    library = Library(design, Path(data))
    return {name: GroupData(name, group, design, library) for name, group in design.filled_groups().items()}


def ids(*corpora):
    return {dialogue.id.removesuffix(".json") for corpus in corpora for dialogue in corpus}


def test_a_domain_is_left_out_of_the_base_and_taught_by_the_shots(written, quick, trainings, tmp_path):
    arms = "arms:\n  none:\n  '=copies': {recipe: default, copies: 2, shots: [6]}\n"
    file = written(
        f"{HEAD}groups: {{coach: {{held_out: coach}}, table: {{held_out: table}}}}\nshots: [0, 6]\ndraws: 2\n"
        f"settings: {json.dumps(quick | {'steps': 25})}\nbase_training: {{steps: 3}}\n"
        "quoted: [{label: theirs, source: A paper, shots: 6, scores: {coach: 0.5}}]\n" + arms,
        two_domains(),
    )
    result = reparley.study(file, tmp_path / "out", workers=1)
    rows = {(row.group, row.shots, row.arm): row for row in result.rows}
    assert list(rows)[-3:] == [("mean", "0", "none"), ("mean", "6", "none"), ("mean", "6", "=copies")]
    empty = result.empty["mean"][result.metric]
    assert rows["mean", "0", "none"].result.steps == 0
    assert rows["mean", "6", "none"].result.score > empty + 0.3
    assert rows["coach", "6", "none"].result.scores["slots"].keys() == {"coach-city"}
    gains = [rows[group, "6", "=copies"].gain for group in ("coach", "table", "mean")]
    assert gains[2] == pytest.approx(sum(gains[:2]) / 2)
    assert len(trainings) == 8
    assert len(list((tmp_path / "out.trials").glob("base-*/card.json"))) == 2

    assert json.loads((tmp_path / "out/results.json").read_text()) == result.as_dict()
    table = list(csv.DictReader((tmp_path / "out/table.csv").read_text().splitlines()))
    assert table[2]["arm"] == "'=copies"
    assert (table[-1]["score"], table[-1]["quoted"]) == ("0.5", "A paper")
    assert "theirs" in (tmp_path / "out/report.html").read_text()

    with pytest.raises(InputError, match="already exists"):
        reparley.study(file, tmp_path / "out")
    file.write_text(file.read_text() + "  same:\n")
    again = reparley.study(file, tmp_path / "out", workers=1, force=True)
    assert len(trainings) == 8
    assert (again.rows[-1].arm, again.rows[-1].gain) == ("same", 0)


def test_shares_and_pretraining_are_combined_by_their_development_scores(written, quick, trainings, tmp_path):
    (tmp_path / "chat.txt").write_text("I think Oslo is good.\nCan you go on Monday?\n")
    file = written(
        f"{HEAD}dev_size: 6\nshots: [8]\ndraws: 1\npretraining: {{steps: 2}}\n"
        f"settings: {json.dumps(quick | {'steps': None, 'min_steps': 1, 'epochs': 8, 'checks': 1})}\n"
        "arms:\n  none:\n  values: {recipe: {methods: {values: }}, share: [25%, 100%]}\n"
        "  stunted: {pretrain: [{corpus: chat.txt}], settings: {rate: 0.000000001, head_rate: 0.000000001}}\n"
        "  adapted: {pretrain: [{corpus: chat.txt}, {objective: token}]}\n"
        "  both: {best: [[values], [stunted, adapted]]}\n"
    )
    result = reparley.study(file, tmp_path / "out", workers=1)
    rows = {row.arm: row.result for row in result.rows}
    assert [rows[arm].copied for arm in ("none", "values 25%", "values 100%")] == [0, 0.25, 1]
    assert {arm.steps for arm in rows.values()} == {24}
    best = max(["values 25%", "values 100%"], key=lambda arm: rows[arm].dev)
    assert result.rows[-1].chosen == (best, "adapted")
    assert rows["both"].copied == rows[best].copied
    assert "pretrained-" in trainings[-1][0].settings.base
    kept = [file.name.split("-")[0] for file in (tmp_path / "out.trials").glob("*.json")]
    assert (kept.count("pretrained"), kept.count("copies")) == (2, 1)


def test_base_shots_dev_and_test_share_no_dialogue_and_the_base_has_no_label_of_the_domain(written, tmp_path):
    dialogues = two_domains()
    twins = [
        replace(telling(f"twin{d.id}", coach="Oslo", table="Monday"), id=f"{d.id}.json") for d in dialogues[:9]
    ]
    text = f"{HEAD}dev_size: 5\ngroups: {{g: {{held_out: coach}}}}\nshots: [2, 5%]\narms: {{none: }}\n"
    group = groups_of(written(text, dialogues + twins), tmp_path)["g"]
    shots, base = ids(*group.draws[2], *group.draws["5%"]), group.for_base[0]
    sides = [shots, ids(group.dev), ids(group.exam.corpus), ids(base)]
    assert sum(map(len, sides)) == len(set().union(*sides))
    assert len(list(group.draws["5%"][0])) == 3
    assert "'coach'" not in repr(list(base))
    assert any("a coach for" in turn.text for dialogue in base for turn in dialogue.turns)


def test_a_service_is_its_single_service_dialogues_and_a_held_out_domain_is_tested_by_goal(written, tmp_path):
    groups = groups_of(
        written(f"{HEAD}groups: {{g: {{service: coach}}}}\narms: {{none: }}\n", two_domains()), tmp_path
    )
    assert [domains_of(dialogue) for dialogue in groups["g"].draws["all"][0]] == [{"coach"}] * 10
    meant = [
        replace(telling(f"t{n}", coach="Oslo", table="Monday"), goal=Goal((Target(domain),)))
        for n, domain in enumerate(["coach", "table"])
    ]
    reparley.write(Corpus.of(meant), tmp_path / "test.jsonl")
    text = (
        "version: 1\ntask: state\ntrain: toy.jsonl\ntest: test.jsonl\ngroups: {g: {held_out: coach}}\narms: {a: }"
    )
    assert ids(groups_of(written(text, two_domains()), tmp_path)["g"].exam.corpus) == {"t0"}


def test_labels_are_taken_away_and_text_is_not():
    both = telling("a", coach="Oslo", table="Monday")
    corpus = Corpus.of([both, telling("b", coach="Rome")])
    (rest,) = without_domain(corpus, "coach")
    assert [belief for _, belief in beliefs(rest.turns)] == [{}, {("table", "day"): ("Monday",)}]
    assert [turn.text for turn in rest.turns] == [turn.text for turn in both.turns]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- a list", "a study is a mapping"),
        ("version: 2", "line 1: version: this release reads studies of version 1"),
        (HEAD, "arms: expected object of length >= 1"),
        (HEAD + "draw: 3\narms: {a: }", "line 5: draw: unknown key 'draw'; did you mean 'draws'"),
        (HEAD + "draws: many\narms: {a: }", "line 5: draws: expected int, got str"),
        (HEAD + "shots: [ten]\narms: {a: }", "line 5: shots: expected a share"),
        (HEAD + "shots: [0]\narms: {a: }", "0 shots need a base model"),
        (HEAD + "shots: [51]\narms: {a: }", "51 shots need"),
        (HEAD + "settings: {stepz: 1}\narms: {a: }", "line 5: settings: unknown setting 'stepz'"),
        (HEAD + "groups:\n  g: {service: air}\narms: {a: }", "line 6: groups.g: .* no dialogue about 'air'"),
        (HEAD + "test: toy.jsonl\narms: {a: }", "the test set overlaps"),
        (HEAD + "dev: none.json\narms: {a: }", "none.json"),
        (HEAD + "arms:\n  a: {shots: [all]}", "line 6: arms.a: the first arm is the baseline"),
        (HEAD + "arms:\n  a:\n  b: {recipe: defualt}", "line 7: arms.b.recipe: unknown recipe"),
        (
            HEAD + "arms:\n  a:\n    recipe:\n      methods:\n        drop: {rat: 1}",
            r"line 9: .*drop\.rat: unknown",
        ),
        (HEAD + "arms:\n  a: {recipe: {methods: {synonyms: {wordnet: nowhere}}}}", "nowhere"),
        (HEAD + "arms: {a: }\nquoted: [{label: l, source: s, scores: {all: 32.4}}]", r"line 6: .*float <= 1\.0"),
        (HEAD.replace("state", "nlu") + "groups: {g: {held_out: a}}\narms: {a: }", "only the state task"),
        (HEAD + "arms:\n  a: {share: 50%}", "needs a `recipe`"),
        (HEAD + "arms:\n  a:\n  b: {best: [[a]]}", "picked on development data"),
        (HEAD + "dev_size: 2\narms:\n  a:\n  b: {best: [[c]]}", "line 8: arms.b.best: .*unknown arm 'c'"),
    ],
)
def test_a_mistake_is_reported_by_line_and_key_before_any_training(written, trainings, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        reparley.study(written(text), tmp_path / "out")
    assert not trainings


def test_a_key_without_a_value_counts_as_left_out(written):
    design = StudyFile(written(HEAD + "title:\nsettings:\narms:\n  a: {settings: }\n")).design
    assert (design.title, design.settings, design.arms) == ("", {}, {"a": Treatment()})


def test_a_profile_replaces_keys_and_its_mistakes_are_its_own(written):
    file = written(HEAD + "arms: {a: }\nprofiles:\n  small: {draws: 1}\n  bad:\n    draws: 0\n")
    assert [StudyFile(file, profile).design.draws for profile in (None, "small")] == [3, 1]
    with pytest.raises(InputError, match=r"line 9: profiles\.bad\.draws"):
        StudyFile(file, "bad")
    with pytest.raises(InputError, match="did you mean 'small'"):
        StudyFile(file, "smal")


@pytest.mark.parametrize(
    ("study", "profile"),
    [
        *((name, profile) for name in BUILT_IN for profile in ("published", "two-core")),
        ("paper-tracking", "published-t5"),
        ("paper-few-shot", "published-tod-bert"),
        (SGD, "plenty"),
        (SGD, None),
        (SGD.with_name("sgd_ablation.yaml"), None),
    ],
)
def test_the_shipped_studies_name_only_what_exists(study, profile):
    from reparley.studies.grid import check_arms

    check_arms(file := StudyFile(study, profile))
    baseline = next(iter(file.design.arms.values()))
    assert baseline == Treatment(model=baseline.model, settings=baseline.settings)


def test_a_stored_study_of_version_1_means_what_it_did():
    """The file uses every key of its version, and is never to be edited."""
    from reparley.studies.grid import check_arms

    path = Path(__file__).with_name("version-1.yaml")
    check_arms(file := StudyFile(path))
    design = file.design
    assert (design.task, design.shots, design.seed, design.ontology) == ("state", (5, "10%", "all"), 7, True)
    assert [len(design.draws_at(shots)) for shots in design.shots] == [2, 2, 1]
    assert [(g.service, g.train, g.dev_size, g.test_size) for g in design.filled_groups().values()] == [
        ("Buses_1", ("one.json", "two.json"), 20, 50),
        ("Hotels_2", "hotels.json", 20, 30),
    ]
    assert [name for arm in design.arms_at("all") for name in design.variants(arm)] == [
        "none",
        "typos 50%",
        "typos 100%",
        "adapted",
        "generative",
        "both",
    ]
    assert design.completed(design.arms["generative"]).settings == {"steps": 100, "rate": 1e-4, "window": 3}
    assert [(s.corpus, s.objective) for s in design.arms["adapted"].pretrain] == [
        ("chat.txt", "token"),
        ("", "span"),
    ]
    assert design.quoted[0].scores == {"buses": 0.25}
    unseen = StudyFile(path, "unseen").design
    assert (unseen.groups["taxi"].held_out, unseen.base_training) == ("taxi", {"steps": 500})


def test_a_built_in_study_asks_for_its_data(tmp_path):
    with pytest.raises(ReparleyError, match="needs --data"):
        reparley.study("paper-few-shot", tmp_path / "out")
    with pytest.raises(ReparleyError, match="did you mean 'paper-tracking'"):
        reparley.study("paper-traking", tmp_path / "out")
