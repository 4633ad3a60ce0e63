import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_builders import save
from reparley import Corpus, ReparleyError, read, score
from reparley.dialogue.knowledge import instances, response
from reparley.dialogue.model import Citation, Dialogue, Turn
from reparley.metrics.knowledge import KnowledgeScorer
from reparley.tasks.knowledge import TASK
from reparley.tasks.scoring import total_of

sacrebleu = pytest.importorskip("sacrebleu")

GOLDEN = Path(__file__).parents[3] / "shared" / "golden" / "dstc11"
golden = pytest.mark.skipif(not GOLDEN.exists(), reason="the golden files are not beside this checkout")
OURS = {"prec": "precision", "rec": "recall", "f1": "f1", "em_acc": "exact_match"}
VIEWS, NOISE = Citation("hotel", "0", "review", "0", "1"), Citation("hotel", "0", "review", "1", "0")
QUIET = Citation("restaurant", "7", "review", "0", "0")


def asked(*answers):
    """A conversation with one question for each answer. None stands for a reply that needs no knowledge."""
    turns = [turn for answer in answers for turn in (Turn("user", "Well?"), answer or Turn("system", "Booked."))]
    return Dialogue("1", tuple(turns))


def official(scores):
    named = {
        f"{stage}_{OURS[key]}": scores[stage][key] for stage in ("detection", "selection") for key in scores[stage]
    }
    return named | {key: value for key, value in scores["generation"].items() if key != "meteor"}


@golden
def test_the_papers_entry_gets_its_published_scores():
    published = official(json.loads((GOLDEN / "scores.json").read_text())["team08_entry0"]["published"])
    scores = score("knowledge", GOLDEN / "test_labels.json.gz", GOLDEN / "team08_entry0.json.gz")
    assert {key: scores[key] for key in published} == pytest.approx(published, abs=1e-9)


@golden
def test_the_small_cases_match_and_zeros_replace_the_official_crashes(tmp_path):
    for case in json.loads((GOLDEN / "small_cases.json").read_text()):
        for side in ("labels", "predictions"):
            (tmp_path / f"{side}.json").write_text(json.dumps(case[side]))
        scores = score("knowledge", tmp_path / "labels.json", tmp_path / "predictions.json")
        wanted = official(case["scores"]) if "scores" in case else {"selection_f1": 0, "bleu": 0, "rouge_l": 0}
        assert {key: scores[key] for key in wanted} == pytest.approx(wanted, abs=1e-9), case["name"]


def test_every_response_of_a_conversation_counts_and_a_false_alarm_goes_to_the_domain_it_cites():
    gold = asked(response("It has views.", [VIEWS, NOISE]), None, response("Quiet.", [QUIET]))
    found = asked(response("It has views.", [VIEWS]), response("Quiet.", [QUIET]), None)
    scores = score("knowledge", [gold], [found])
    assert (scores["detection_f1"], scores["selection_f1"], scores["rouge_l"]) == (0.5, 0.4, 0.5)
    assert {name: (some["turns"], some["selection_f1"]) for name, some in scores["domains"].items()} == {
        "hotel": (1, 2 / 3),
        "restaurant": (2, 0),
    }
    assert score("knowledge", [gold], [found], domains=["hotel"])["selection_f1"] == 2 / 3
    with pytest.raises(ReparleyError, match="hotle"):
        score("knowledge", [gold], [found], domains=["hotle"])


def test_mistakes_name_the_first_stage_that_went_wrong(tmp_path):
    scorer = KnowledgeScorer(read(save(tmp_path)))
    gold = asked(*[response("", [VIEWS])] * 3)
    found = asked(None, response("", [QUIET]), response("", [NOISE]))
    assert [(m.turn, m.label, m.kind, m.gold[:9], m.predicted[:9]) for m in scorer.mistakes(gold, found)] == [
        (0, "detection", "missed", "seeks kno", ""),
        (2, "entity", "wrong value", "ALDERWICK", "KYMMOY"),
        (4, "review", "missed", "Lovely vi", ""),
        (4, "review", "invented", "", "Alderwick"),
    ]


def test_blind_leaves_no_trace_of_a_label():
    blind = TASK.blind(asked(response("No idea.", []), response("Quiet.", [QUIET]), response("Views.", [VIEWS])))
    assert [turn.text for turn in blind.turns] == ["Well?", "No idea.", "Well?", "Quiet.", "Well?"]
    assert [answer for _, answer in instances(blind)] == [None]


TEXTS = st.lists(st.sampled_from(["the", "rooms", "room", "were", "quiet", "."]), max_size=9).map(" ".join)
ANSWERS = st.none() | st.builds(response, TEXTS, st.lists(st.sampled_from([VIEWS, NOISE, QUIET]), unique=True))


@given(st.lists(st.tuples(ANSWERS, ANSWERS), min_size=1, max_size=6))
def test_added_tallies_give_the_scores_of_the_whole_corpus(answers):
    scorer = KnowledgeScorer(Corpus.of([]))
    total = total_of(scorer, [(asked(true), asked(found)) for true, found in answers])
    scores, both = scorer.scores(total), [(true.text, found.text) for true, found in answers if true and found]
    whole = sacrebleu.corpus_bleu([text for _, text in both], [[text for text, _ in both]]).score if both else 0
    assert scores["bleu"] == pytest.approx(whole / 100 * scores["detection_f1"])
    true, found = (
        {(at, cited) for at, turn in enumerate(side) if turn for cited in turn.citations}
        for side in zip(*answers, strict=True)
    )
    assert scorer.headline(total) == (2 * len(true & found), len(true) + len(found))
    assert scores["selection_f1"] == 2 * len(true & found) / max(len(true) + len(found), 1)


def test_scoring_without_text_imports_neither_torch_nor_rouge(tmp_path):
    program = (
        "import sys, reparley; from reparley.dialogue.knowledge import *; from reparley.dialogue.model import *\n"
        "gold, found = ([Dialogue('1', (Turn('user', 'Well?'), response(text, [])))] for text in ('Yes.', ''))\n"
        "scores = reparley.score('knowledge', gold, found)\n"
        "print(scores['detection_f1'], {'torch', 'rouge_score'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "1.0 set()"
