import shutil

import pytest
from msgspec.structs import replace

from builders import dialogue, system, trip
from reparley import Corpus, InputError, Origin, Span, augment, save, show
from reparley.dialogue.corpus import Part
from reparley.pipeline.candidate import Rejection
from reparley.report import sample
from reparley.report.page import MAX_CARDS

MARKUP = (
    "</p></script><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">'{{7*7}}&lt;"
)


def copy(source, method, number=1, **changes):
    return replace(source, id=f"{source.id}~{number}", origin=Origin(source.id, (method,), 0), **changes)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a page, and fails if it logs an error or asks for any other file."""
    page, events = browser.new_page(offline=True), []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error))
    page.on("request", lambda request: request.is_navigation_request() or events.append(request.url))

    def visit(file):
        page.goto(file.as_uri())
        return page

    yield visit
    page.close()
    assert events == []


def test_edits_and_spans_are_marked_and_the_filters_work(tmp_path, visit):
    source = trip("a")
    short = copy(source, "sequential", 2, turns=source.turns[1:])
    show([source, copy(trip("a", "Bergen"), "values"), short], page=tmp_path / "a.html")
    page = visit(tmp_path / "a.html")
    first, second = page.locator("article").all()
    assert first.locator("mark del").all_text_contents() == ["Oslo"] * 2
    assert first.locator("mark[data-slot=city] ins").all_text_contents() == ["Bergen"] * 2
    assert (second.locator(".gap").count(), second.locator(".same").count()) == (1, 2)
    page.click("button[data-method=sequential]")
    assert (first.is_visible(), second.is_visible(), page.text_content("output")) == (False, True, "1")
    page.click("button[data-method='']")
    page.fill("#search", "bergen")
    assert (first.is_visible(), second.is_visible()) == (True, False)
    page.check("#changed-only")
    page.check("#labels")
    assert first.locator(".row:not(.head):visible").count() == 2
    assert "inform(city=Bergen)" in first.inner_text()


def test_markup_stays_text_wherever_it_is(tmp_path, visit):
    source = trip(MARKUP)
    turn = replace(system(""), text=MARKUP + "\u202e", spans=(Span(2, 20, MARKUP),), intent=MARKUP)
    source = replace(source, turns=(*source.turns, turn), domains=(MARKUP,))
    corpus = augment([source, copy(source, MARKUP, 9)], only="values")
    path = tmp_path / "<b>&.jsonl"
    with pytest.MonkeyPatch.context() as patch:
        summary = corpus.summary
        summary.rejected[MARKUP] += 1
        summary.examples[MARKUP, MARKUP] = [Rejection(MARKUP, MARKUP, MARKUP, "before", MARKUP)]
        patch.setattr(type(corpus), "summary", summary)
        save(corpus, path, report=tmp_path / "a.html")
    page = visit(tmp_path / "a.html")
    assert page.title() == "<b>&.jsonl · reparley"
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert MARKUP + "\\u202e" in page.locator("article p").all_text_contents()
    assert MARKUP in page.locator("mark").evaluate_all("marks => marks.map(mark => mark.dataset.slot)")
    page.get_by_role("button", name="onerror").click()
    assert page.locator("article:visible").count() == page.locator("details:visible").count() == 1
    assert page.locator("details .row p").all_text_contents() == ["before", MARKUP]


def test_a_report_has_sources_that_the_output_lacks(tmp_path, visit):
    save(augment(trip(), only="values", originals=False), tmp_path / "out", report=tmp_path / "a.html")
    page = visit(tmp_path / "a.html")
    assert page.locator("article.pair").count() == 4
    assert "1 source and 4 copies" in page.text_content("#diversity")


def test_a_large_corpus_gives_a_small_page_with_its_rare_methods(tmp_path):
    def dialogues():
        for n in range(5000):
            yield (source := dialogue(f"Number {n}", id=str(n)))
            yield copy(source, "rare" if n == 4321 else "common")

    show(Corpus(parts=lambda: [Part("", dialogues())]), page=tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert MAX_CARDS <= page.count("<article") <= MAX_CARDS + 1
    assert "4321~1" in page
    assert "5,000" in page


def test_the_sample_does_not_depend_on_the_order(monkeypatch):
    monkeypatch.setattr(sample, "FAMILIES", 5)
    sources = [dialogue("Hi", id=str(n)) for n in range(50)]
    everything, drawn = [*sources, *(copy(source, "x") for source in sources)], []
    for order in (everything, everything[::-1]):
        taken = sample.Sample()
        for each in order:
            taken.add(each)
        taken.complete(order)
        drawn.append([(family.source.id, [made.id for made in family.copies]) for family in taken.drawn()])
    assert drawn[0] == drawn[1] == [(id, [f"{id}~1"]) for id, _ in drawn[0]]
    assert len(drawn[0]) == 5


def test_a_page_replaces_nothing_unasked(tmp_path):
    (tmp_path / "a.html").write_text("mine")
    for name, message in [("a.html", "--force"), ("a.json", r"ends in \.html")]:
        with pytest.raises(InputError, match=message):
            show(trip(), page=tmp_path / name)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
