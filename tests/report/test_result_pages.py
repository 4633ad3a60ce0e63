import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from made_up_results import arm, made_up_lift, made_up_study
from reparley.report.outcomes import result_lines
from reparley.report.tables import Table, study_table
from reparley.report.wording import PERCENT, duration

matplotlib = pytest.importorskip("matplotlib")

from reparley.report.lift_page import write_lift_page  # noqa: E402
from reparley.report.plots import Mark  # noqa: E402
from reparley.report.study_page import write_study_page  # noqa: E402

CURVE = {"plain": {"10": 0.16, "20": 0.3, "50": 0.48}, "_ours, $1 to $2": {"10": 0.49}}


def written(write, result, folder):
    folder.mkdir(exist_ok=True)
    write(result, folder)
    return {file.name: file.read_text("utf-8") for file in folder.iterdir()}


def words(svg):
    return {text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")}


def plots_in(page):
    return [b64decode(found).decode() for found in re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', page)]


def test_a_lift_page_leads_with_the_verdict_and_needs_no_other_file(tmp_path):
    files = written(write_lift_page, made_up_lift([(10, 0.16, 0.45), (50, 0.48, 0.49)]), tmp_path)
    page = files["report.html"]
    assert files.keys() == {"report.html", "curve.svg"}
    order = ["Said of 10.", "Learning curve", "By domain", "By slot", "Typical errors", "Said of 50.", "How it was"]
    assert sorted(order, key=page.index) == order
    assert "<td>50<td>6.0<td>48.0<td>49.0<td>+1.0<td>-4.0 to +6.0<td>no gain shown" in page
    assert {"16.0", "45.0", "48.0", "49.0", "predict nothing"} <= words(files["curve.svg"])
    assert plots_in(page)[0] == files["curve.svg"]
    assert not re.search(r'(src|href)="(?!data:)', page)


def test_the_same_result_gives_the_same_bytes_whatever_the_users_style(tmp_path):
    first = written(write_lift_page, made_up_lift(), tmp_path / "a")
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True}):
        assert written(write_lift_page, made_up_lift(), tmp_path / "b") == first
        assert matplotlib.rcParams["font.size"] == 30


@pytest.mark.filterwarnings("error")
def test_names_and_texts_stay_text(tmp_path):
    domains = ("$\\frac{$", "<script>", "酒店", "a\x00b")
    lift = made_up_lift(domains=domains, text="</p><script>alert(1)</script>")
    page = written(write_lift_page, lift, tmp_path)["report.html"]
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)" in page
    assert {"$\\frac{$", "<script>", "酒店", "a\\x00b"} <= words(plots_in(page)[1])


def test_a_whisker_is_the_interval_counted_from_the_baseline():
    assert Mark.of("slot_f1", arm(0.5), 0.3, (0.25, 0.9)).reach == pytest.approx((0.45, 1.0))
    assert Mark.of("jsd", arm(0.5), 0.3, (0.25, 0.9)).reach == pytest.approx((0.0, 0.55))


def test_a_study_has_a_curve_although_one_arm_has_a_single_point(tmp_path):
    study = made_up_study(CURVE, ["north", "south"], [("Paper", {"north": 0.2, "south": 0.3})])
    files = written(write_study_page, study, tmp_path)
    assert files.keys() == {"report.html", "table.md", "table.csv", "curve.svg", "groups.svg"}
    assert {*CURVE, "16.0", "30.0", "48.0", "49.0", "Labelled dialogues"} <= words(files["curve.svg"])
    assert {"north", "south", "48.0", "50.0"} <= words(files["groups.svg"])
    assert (
        "| \\_ours, \\$1 to \\$2 | 10 | 48.0 | 50.0 | 49.0 | +33.0 | +28.0 to +38.0 | gain |" in files["table.md"]
    )
    assert "| Paper (quoted) | 10 | 20.0 | 30.0 | 25.0 |" in files["table.md"]
    assert "Paper is quoted, not rerun" in files["report.html"]


def test_a_study_of_one_size_has_a_bar_for_each_arm_and_a_column_for_each_domain(tmp_path):
    study = made_up_study({"plain": {"all": 0.4}, "crop": {"all": 0.3}, "values": {"all": 0.42}})
    assert {"plain", "crop", "values", "42.0"} <= words(written(write_study_page, study, tmp_path)["arms.svg"])
    assert study_table(study).head[:5] == ["Arm", "Shots", "hotel", "train", "All"]
    assert "a gain is shown for none of 2 arms and harm for 1" in list(result_lines(study))[-1]


def test_a_study_of_the_baseline_alone_has_a_page(tmp_path):
    study = made_up_study({"plain": {"0": 0.1, "1%": 0.4}})
    assert {"0", "1%", "40.0"} <= words(written(write_study_page, study, tmp_path)["curve.svg"])


def test_columns_line_up_whatever_is_in_them():
    lines = list(Table(["", "F1"], [["酒店", "5.0"], ["a\nb", "100.0"]]).lines())
    assert lines == ["         F1", "酒店    5.0", "a\\nb  100.0"]


def test_figures_in_words():
    assert [duration(seconds) for seconds in (0.2, 60, 200, 7530)] == ["1 s", "1 min", "3 min 20 s", "2 h 5 min"]
    assert [PERCENT.gain(gain) for gain in (-0.0001, -0.02)] == ["+0.0", "-2.0"]


def test_a_verdict_on_slots_tells_of_intents_too_and_of_an_interval_without_width():
    lift = made_up_lift()
    assert "Said of 10." in list(result_lines(lift))
    plain, other = (replace(arm(0.9), scores={"intent_accuracy": share}) for share in (0.7, 0.8))
    point = replace(lift.curve[0], baseline=plain, augmented=other, interval=(0.0, 0.0))
    empty = {"slot_f1": 0.0}
    said = "\n".join(result_lines(replace(lift, metric="slot_f1", curve=(point,), empty_scores=empty)))
    assert "Intent accuracy, which the verdict does not cover, is 70.0 without it and 80.0 with it." in said
    assert "the interval has no width" in said
