"""Replacing values where a database says what exists."""

from reparley import Corpus, augment
from reparley.dialogue.model import Act, Dialogue, Goal, State, Target, Turn

RESTAURANTS = [
    {"name": name, "food": food, "area": area, "phone": f"0122300{n:04}"}
    for n, (name, food, area) in enumerate(
        [
            ("golden wok", "chinese", "north"),
            ("jade garden", "chinese", "north"),
            ("taj palace", "indian", "south"),
            ("curry prince", "indian", "south"),
            ("da vinci", "italian", "west"),
            *[(f"{word} tandoori", "nepalese", "east") for word in "amber birch cedar delta ember".split()],
            *[(f"{word} tapas", "spanish", "east") for word in "fable grove heron ivory".split()],
        ]
    )
]
TRAINS = [
    {"trainid": f"TR{n}{hour:02}", "day": day, "leaveat": f"{hour:02}:11", "arriveby": f"{hour:02}:58"}
    for n, day in enumerate(["monday", "tuesday", "friday"], 1)
    for hour in range(6, 23)
]
DATABASE = {"restaurant": RESTAURANTS, "train": TRAINS}


def exchange(domain, asked, wishes, answer, told, goal=None):
    def informs(values):
        return tuple(Act("inform", domain, slot, (value,)) for slot, value in values.items())

    state = State(domain, {slot: (value,) for slot, value in wishes.items()})
    turns = Turn("user", asked, acts=informs(wishes), states=(state,)), Turn("system", answer, acts=informs(told))
    return Dialogue("d", turns, goal=goal)


def copies(source, **options):
    """For each copy, its state, what the system tells, and the copy itself."""
    corpus = Corpus.of([source], database=DATABASE)
    for copy in augment(corpus, only="values", copies=12, originals=False, **options):
        asked, answer = copy.turns
        wishes = {slot: forms[0] for slot, forms in asked.states[0].values.items()}
        yield wishes, {act.slot: act.values[0] for act in answer.acts}, copy


def matching(wishes):
    return [row for row in RESTAURANTS if wishes.items() <= row.items()]


def offer(**options):
    answer = "I have two. Golden Wok is on 01223000000."
    told = {"choice": "two", "name": "Golden Wok", "phone": "01223000000"}
    goal = Goal((Target("restaurant", {"food": "chinese"}),), ("Find <b>chinese</b> food at the two places",))
    return list(copies(exchange("restaurant", "Chinese food", {"food": "chinese"}, answer, told, goal), **options))


def test_a_request_stays_if_a_detail_is_told_of_a_row_that_is_never_named():
    told = {"phone": "01223000001"}
    assert not list(copies(exchange("restaurant", "In the north", {"area": "north"}, "Call 01223000001.", told)))


def test_a_row_moves_whole_and_a_small_count_stays_true():
    made = offer()
    assert {wishes["food"] for wishes, _, _ in made} - {"chinese"} == {"indian"}
    for wishes, told, copy in made:
        assert matching(wishes | {"name": told["name"].lower(), "phone": told["phone"]})
        assert copy.turns[1].text == f"I have two. {told['name']} is on {told['phone']}."
        assert copy.goal.targets[0].values == wishes
        assert copy.goal.description == (f"Find <b>{wishes['food']}</b> food at the two places",)


def test_a_larger_count_is_rewritten():
    source = exchange("restaurant", "Spanish food", {"food": "spanish"}, "There are 4.", {"choice": "4"})
    assert [copy.turns[1].text for _, _, copy in copies(source)] == ["There are 5."]


def test_no_match_stays_no_match():
    wishes = {"food": "italian", "area": "north"}
    made = list(copies(exchange("restaurant", "Italian in the north", wishes, "Sorry, nothing.", {})))
    assert len(made) > 5
    assert not any(matching(wishes) for wishes, _, _ in made)


def test_constraints_stay_when_the_system_describes_the_results():
    told = {"choice": "4", "area": "east", "name": "Fable Tapas"}
    answer = "All 4 are in the east. Try Fable Tapas."
    made = list(copies(exchange("restaurant", "Spanish food", {"food": "spanish"}, answer, told)))
    assert {(wishes["food"], told["name"]) for wishes, told, _ in made} == {
        ("spanish", f"{word} Tapas") for word in ("Grove", "Heron", "Ivory")
    }


def test_the_first_train_after_a_time_is_still_the_first():
    wishes, told = {"day": "monday", "leaveat": "12:30"}, {"trainid": "TR113", "leaveat": "13:11"}
    made = list(copies(exchange("train", "Monday after 12:30", wishes, "The first is TR113 at 13:11.", told)))
    assert len(made) > 5
    for wishes, told, _ in made:
        first = next(row for row in TRAINS if row["day"] == wishes["day"] and row["leaveat"] >= wishes["leaveat"])
        assert told.items() <= first.items()
        assert first["trainid"] != "TR113"


def test_a_name_of_the_user_s_that_the_database_lacks_renames_a_row():
    assert {told["name"] for _, told, _ in offer(values={"name": ["Chez Zed"]})} == {"Chez Zed"}


def test_a_name_of_the_user_s_that_the_database_has_brings_its_row():
    ((wishes, told, _),) = offer(values={"name": ["curry prince"]})
    assert (wishes["food"], told["phone"]) == ("indian", "01223000003")


def test_a_name_keeps_the_word_that_bears_out_a_category_which_no_row_has():
    names = "all saints church", "holy trinity church", "old schools", "senate house"
    database = {"attraction": [{"name": name, "type": "architecture"} for name in names]}
    told = {"name": "All Saints Church", "type": "church"}
    source = exchange("attraction", "Any sights?", {}, "A church like All Saints Church?", told)
    made = augment(Corpus.of([source], database=database), only="values", copies=12, originals=False)
    assert [copy.turns[1].text for copy in made] == ["A church like Holy Trinity Church?"]
