"""Tiny agents, simulators and scorers, which learn a toy corpus."""

import json
import shlex

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

import reparley
from reparley import Corpus, ReparleyError
from reparley.cli.commands import app
from toy_bookings import DATABASE, toy_bookings

torch = pytest.importorskip("torch")

TRAIN, TEST = toy_bookings(0, 40), toy_bookings(40, 46)


def run(line, typed=None):
    return CliRunner().invoke(app, shlex.split(line), input=typed, catch_exceptions=False)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reparley.write(TEST, "test", "multiwoz")


def test_predictions_are_in_the_standard_format_and_succeed(agent, files, tmp_path):
    run(f"predict {agent} test -o made.json")
    first = json.loads((tmp_path / "made.json").read_text())["t40"][0]
    assert (first["response"], list(first["state"])) == ("Which area?", first["active_domains"])
    scores = json.loads(run("score agent test made.json --json").stdout)
    assert min(scores["success"], scores["bleu"]) >= 0.5


def test_simulate_prints_transcripts_and_both_rules(agent, files):
    shown = run(f"simulate {agent} --goals test --show 1 -o talks.jsonl").stdout
    for part in ("T40 (lenient: ", "agent  Try [", "constant response", "is frozen"):
        assert part in shown
    made, real = (next(iter(corpus)).turns for corpus in (reparley.read("talks.jsonl"), TEST))
    assert [turn.text for turn in made[:5]] == [turn.text for turn in real[:5]]
    scores = json.loads(run(f"simulate {agent} --goals test --limit 4 --judges {agent} --json").stdout)
    assert scores["dialogues"] == 4
    assert scores["strict_success"] == scores["frozen_strict_success"] >= 0.5
    assert scores["sentence_score"] < 1 < 2 * scores["session_score"]


def test_chat_has_real_names_and_numbers(agent):
    row, typed = DATABASE["hotel"][1], "I need a cheap hotel.\nIn the south.\nWhat is the phone?\n/new\n[db] ☃\n"
    replies = [json.loads(line) for line in run(f"chat {agent} --json", typed).stdout.splitlines()]
    assert [reply["text"] for reply in replies[1:3]] == [f"Try {row['name']}.", f"It is {row['phone']}."]
    assert replies[2]["state"] == {"hotel": {"pricerange": "cheap", "area": "south"}}
    assert "[" not in replies[3]["text"]


def test_only_the_stages_that_are_run_are_loaded(agent):
    assert list(reparley.chat(agent).model.network.stages) == ["agent"]
    scores = reparley.simulate(agent, TEST, count=1, settings={"stages": "user,agent"}).scores
    assert "strict_success" in scores
    assert "sentence_score" not in scores


def test_a_simulation_names_the_domains_that_it_could_not_check(agent):
    from reparley.report.transcripts import simulation_lines

    scores = reparley.simulate(agent, Corpus.of(TEST, database={"hotel": DATABASE["hotel"]}), count=1).scores
    assert "no table for restaurant" in " ".join(simulation_lines(scores))


def test_a_simulation_without_goals_takes_the_models_own_and_says_so(agent):
    done = run(f"simulate {agent} --limit 2 --json")
    assert json.loads(done.stdout)["dialogues"] == 2
    assert "trained or stopped on" in done.stderr
    with pytest.raises(ReparleyError, match="--split takes a part of --goals"):
        reparley.simulate(agent, split="test")


def test_a_simulation_takes_the_test_part_of_its_goals(agent):
    first, second, *_ = TEST
    both = Corpus.of([first, replace(second, held_out=True)], database=DATABASE)
    assert [dialogue.id for dialogue in reparley.simulate(agent, both).dialogues] == [second.id]


def test_a_corpus_is_refused_before_any_network_is_looked_for():
    goalless = Corpus.of([replace(dialogue, goal=None) for dialogue in TEST], database=DATABASE)
    with pytest.raises(ReparleyError, match="no user goals"):
        reparley.train("agent", goalless, settings={"base": "./absent"})


def test_a_model_without_an_agent_is_told_to_add_one(tiny, files):
    changes = " ".join(f"--set {name}={value}" for name, value in (tiny | {"steps": 1}).items())
    said = run(f"train agent test -o scorers --stages sentence {changes}").stderr.splitlines()
    assert said[-1] == "Next: reparley train agent TRAIN --start scorers --stages agent -o NEW"


def test_a_batch_changes_no_dialogue(agent):
    from benchmarks.simulation import measure

    assert measure(agent, 6, 2)["same dialogues"] == 1


def test_the_scorers_prefer_the_corpus_s_language(agent):
    stages = reparley.load(agent).network.stages
    fluent, garbled = stages["sentence"].score(["Your reference is [ref].", "is [ref] Your. reference"])
    follows, not_so = stages["session"].score([("Thank you.", "Goodbye."), ("Thank you.", "Which area?")])
    assert fluent < 1 < garbled
    assert follows > 0.5 > not_so


def test_two_decoders_and_the_span_loss_learn_and_are_saved(tiny, tmp_path):
    settings = tiny | {"stages": "agent", "steps": 130, "decoders": 2, "span_loss": 0.5}
    trained = reparley.train("agent", TRAIN, tmp_path / "two", settings=settings)
    predicted = list(reparley.predict(tmp_path / "two", TEST))
    assert predicted == list(trained.predict(TEST))
    assert reparley.score("agent", TEST, predicted)["bleu"] > 0.8
    with pytest.raises(ReparleyError, match="this model has no user stage"):
        reparley.simulate(trained, TEST)


def test_the_loss_is_the_discounted_reward_and_the_state_gets_no_bonus():
    from reparley.tasks.agent.reinforcing import Reward, _above_the_mean, weighted
    from reparley.tasks.agent.writer import Example

    assert weighted(Example([], [], [7, 8, 9], [], 1), Reward(1, 0.5), 0.5).weights == [0.25, 0.75, 1.5]
    assert _above_the_mean([[Reward(1, 0)], [Reward(0, 0.5)]]) == [[(0.5, 0)], [(0, 0.25)]]


@pytest.mark.parametrize("reward", ["success", "sentence", "session"])
def test_reinforcement_makes_rewarded_dialogues_likelier(agent, reward):
    from reparley.tasks.agent.interaction import interact

    settings = {"stages": "reinforce", "reward": reward, "reinforce_steps": 3, "reinforce_batch": 2}
    after = reparley.train("agent", TRAIN, start=agent, settings=settings).network
    before = reparley.load(agent).network
    with torch.no_grad():
        talks = interact(before.stages["user"], before.agent, [dialogue.goal for dialogue in TEST])
        examples = [before.agent.example(lesson) for talk in talks for lesson in talk.answered]
        assert after.agent.loss(examples) < before.agent.loss(examples)
        earned = after.stages["reinforce"].rewards(talks)
    assert any(some[0].success for some in earned)
    assert all((0 < it.bonus <= 0.1) == (reward != "success") for it in earned[0])
    assert torch.equal(after.stages["user"].vocabulary.vectors, before.stages["user"].vocabulary.vectors)


def test_a_simulator_that_learns_along_is_reported_beside_the_frozen_one(agent, tmp_path):
    settings = {"stages": "reinforce", "joint": True, "samples": 2, "reward": "session", "reinforce_steps": 2}
    reparley.train("agent", TRAIN, tmp_path / "joint", start=agent, settings=settings | {"reinforce_batch": 2})
    stages = (model := reparley.load(tmp_path / "joint")).network.stages
    assert not torch.equal(stages["reinforce"].partner.vocabulary.vectors, stages["user"].vocabulary.vectors)
    assert {"lenient_success", "frozen_lenient_success"} <= reparley.simulate(model, TEST, count=2).scores.keys()


def test_scorers_without_an_agent_score_the_corpus_itself(tiny):
    from reparley.studies.exam import Exam
    from reparley.tasks.agent import TASK

    train, dev = (TRAIN.where(lambda d, first=first: d.domains[0] == first) for first in DATABASE)
    scorers = reparley.train("agent", train, dev=dev, settings=tiny | {"stages": "sentence,session", "steps": 1})
    exam = Exam(TASK.measured_by("session_score"), TEST)
    scores = exam.arm([exam.mark(exam.task.examined(scorers, TEST))]).scores
    assert 0 < scores["session_score"] < 1 < scores["sentence_score"]
    assert not scorers.card.dev_scores
    for use in (reparley.chat, lambda model: list(model.predict(TEST))):
        with pytest.raises(ReparleyError, match="this model has no agent stage"):
            use(scorers)


def test_a_corpus_is_told_what_it_lacks(tiny, agent):
    goalless = Corpus.of([replace(dialogue, goal=None) for dialogue in TEST], database=DATABASE)
    with pytest.raises(ReparleyError, match=r"no user goals, .*: user, reinforce. --stages agent,sentence,session"):
        reparley.train("agent", goalless, settings=tiny)
    with pytest.raises(ReparleyError, match=r"no database, .* `reparley train state` a tracker. A database is"):
        reparley.train("agent", list(TEST), settings=tiny)
    with pytest.raises(ReparleyError, match="no user goals, so no dialogue can be simulated"):
        reparley.simulate(agent, goalless)
    with pytest.raises(ReparleyError, match="the reinforce stage needs the user stage"):
        reparley.train("agent", TEST, settings=tiny | {"stages": "agent,reinforce"})


def test_lift_reports_simulated_success(agent):
    settings = {"stages": "agent", "steps": 1, "rate": 1e-6}
    recipe = {"version": 1, "methods": {"mix": {}}}
    train, test = (TRAIN.where(lambda d, first=first: d.domains[0] == first) for first in DATABASE)
    lift = reparley.lift("agent", train, test, recipe=recipe, start=agent, settings=settings, seeds=1, workers=1)
    assert lift.empty == 0 < 0.5 < min(lift.baseline, lift.augmented)
    assert lift.curve[0].augmented.scores["lenient_success"] > 0.5
    assert lift.curve[0].augmented.copied > 0


def test_a_study_shares_its_earlier_trainings_and_keeps_its_models(tiny, files, tmp_path):
    reparley.write(toy_bookings(0, 8), "train", "multiwoz")
    brief = tiny | {"steps": 1, "turns": 2, "new_tokens": 3, "writes_values": True, "user_window": 9}
    design = {
        "version": 1,
        "task": "agent",
        "train": "train",
        "test": "test",
        "draws": 1,
        "keep": True,
        "shared": brief | {"stages": "user,agent"},
        "first": {"stages": "agent", "steps": 1},
        "settings": {"stages": "reinforce", "reinforce_steps": 1, "reinforce_batch": 2},
        "arms": {
            "none": None,
            "strict": {"settings": {"rules": "strict"}},
            "mix": {"recipe": {"methods": {"mix": None}}},
        },
    }
    (tmp_path / "study.yaml").write_text(json.dumps(design))
    result = reparley.study("study.yaml", "out", workers=1)
    assert len(list(tmp_path.glob("out.trials/base-*/card.json"))) == 3
    [kept] = [note.rpartition(" ")[2] for note in result.notes if "model of mix" in note]
    card = reparley.load(kept).card
    assert (bool(card.recipe), bool(card.start.recipe), bool(card.start.start.recipe)) == (True, True, False)
    assert {"lenient_success", "constant_strict_success", "bleu"} <= result.rows[0].result.scores.keys()


def test_the_realism_test_pairs_each_seam_with_the_real_turns(tiny):
    from benchmarks.realism import measure, seams

    assert measure(toy_bookings(0, 30), tiny["session_base"], 1).keys() == {"mix", "control"}
    found = seams(TRAIN, 0)
    assert found["mix"][::2] == found["control"][::2]
    assert all(
        real[0][0] == mixed[0][0] and real[0][1] != mixed[0][1]
        for real, mixed in zip(found["mix"][::2], found["mix"][1::2], strict=True)
    )


def test_a_stalled_user_is_prompted_and_a_stuck_draft_ends(agent):
    from reparley.tasks.agent.agenda import agenda_of
    from reparley.tasks.agent.draft import Draft, Request

    user, wish = reparley.load(agent).network.stages["user"], agenda_of(next(iter(TEST)).goal)[0]
    with torch.no_grad():
        free, prompted = user.write([user.request(wish, [], stalled=stalled) for stalled in (False, True)])
    assert (free.act, prompted.act) == (["inform", "food"], ["inform", "area"])
    draft = Draft(Request(""), user.vocabulary, end=1)
    assert [draft.add(token, pause=False) for token in (5, 6) * 5][-3:] == [6, None, None]
