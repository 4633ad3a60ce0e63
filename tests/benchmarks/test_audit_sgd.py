import pytest

from tests.benchmarks.dialogues import NEW_TABLE, SCHEMA, TABLE, table


@pytest.fixture(autouse=True)
def _schema(write):
    write("schema.json", SCHEMA)


def frame(dialogue, turn):
    return dialogue["turns"][turn]["frames"][0]


def reword(dialogue, turn, old, new):
    entry = dialogue["turns"][turn]
    position = entry["utterance"].index(old)
    entry["utterance"] = entry["utterance"].replace(old, new, 1)
    for span in frame(dialogue, turn)["slots"]:
        if span["start"] > position:
            span["start"] += len(new) - len(old)
            span["exclusive_end"] += len(new) - len(old)
    return dialogue


def test_right_copies_pass(kinds):
    noisy = reword(reword(table(NEW_TABLE), 0, "Please find", "Fnid"), 2, "really ", "")
    invented = table(NEW_TABLE, id="1~2", name="Invented Inn", the_name="the Invented Inn")
    assert kinds([table()], [table(), noisy, invented]) == set()


@pytest.mark.parametrize(
    ("turn", "old", "new", "kind"),
    [
        (0, "four", "some", "value-unspoken"),
        (2, "Oakland", "San Jose", "old-value-left"),
        (4, "four", "two", "old-value-left"),
        (2, " Oakland", " it", "value-lost"),
        (0, "bar", "bar tomorrow", "value-added"),
        (0, "place", "cheap place", "value-added"),
        (0, "place", "Sunday place", "value-added"),
        (4, "four ", "", "number-lost"),
        (2, "love", "love 7", "number-added"),
        (0, "not ", "", "negation-lost"),
        (2, "really", "don't", "negation-added"),
        (4, "No, ", "", "yes-no-lost"),
        (2, "really", "yes", "yes-no-added"),
        (2, "from ", "", "role-word-lost"),
        (4, " at", " before", "role-word-added"),
        (3, "right", "rihgt", "system-text-changed"),
        (5, "Done.", "done!", "system-text-changed"),
        (0, "an ", "a ", "a-an"),
    ],
)
def test_faults_in_the_text(kinds, turn, old, new, kind):
    assert kind in kinds([table()], [reword(table(NEW_TABLE), turn, old, new)])


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ({"later_time": ("7 am", "19:00")}, "canonical"),
        ({"later_date": ("next Friday", "2019-03-09")}, "canonical"),
        ({"later_time": ("12:45 pm", "12:45")}, "values-merged"),
        ({"later_time": ("9 am", "09:00")}, "time-order"),
        ({"later_date": ("March 1st", "2019-03-01")}, "date-order"),
        ({"seats": ("nine", "9")}, "not-in-schema"),
        ({"seats": ("one", "1")}, "number-agreement"),
        ({"name": "Sino", "the_name": "the Sino"}, "entity-moved"),
    ],
)
def test_faults_in_the_choice_of_values(kinds, changes, kind):
    assert kinds([table()], [table(NEW_TABLE, **changes)]) == {kind}


@pytest.mark.parametrize(
    ("turn", "plant", "kind"),
    [
        (0, lambda f: f["slots"][0].update(start=0), "span"),
        (0, lambda f: f["slots"][0].update(exclusive_end=999), "span"),
        (0, lambda f: f["actions"][0].update(canonical_values=["Reno"]), "canonical"),
        (4, lambda f: f["state"]["slot_values"].update(city=["San Jose"]), "value-split"),
        (4, lambda f: f["state"]["slot_values"].update(time=["evening 7:15", "6 pm"]), "canonical"),
        (4, lambda f: f["state"].update(active_intent="NONE"), "structure"),
        (1, lambda f: f["service_call"]["parameters"].update(city="San Jose"), "value-split"),
        (1, lambda f: f["service_results"][0].update(city="Reno"), "result-misfit"),
        (1, lambda f: f["service_results"].append(f["service_results"][0]), "result-count"),
        (1, lambda f: f["service_results"][0].update(address="8 Fir Road"), "offer-not-in-results"),
        (1, lambda f: f["service_results"][0].update(phone_number="555-0101"), "entity-details"),
    ],
)
def test_faults_in_the_labels(kinds, turn, plant, kind):
    copy = table(NEW_TABLE)
    plant(frame(copy, turn))
    assert kind in kinds([table()], [copy])


def test_a_known_entity_keeps_its_phone_number(kinds):
    copy = table(id="1~1")
    frame(copy, 1)["service_results"][0]["phone_number"] = "555-0199"
    assert kinds([table()], [copy]) == {"entity-details"}


def test_a_carried_over_number_follows_its_origin(kinds):
    def with_ride(values, riders):
        dialogue = reword(table(values), 4, f", still {values['seats'][0]} people", "")
        state = {"active_intent": "Ride", "requested_slots": [], "slot_values": {"riders": [riders]}}
        dialogue["turns"][4]["frames"].append({"service": "Rides_1", "actions": [], "slots": [], "state": state})
        return dialogue

    assert kinds([with_ride(TABLE, "2")], [with_ride(NEW_TABLE, "4")]) == set()
    assert "value-split" in kinds([with_ride(TABLE, "2")], [with_ride(NEW_TABLE, "2")])


def test_a_new_value_must_not_be_one_that_the_user_rules_out(kinds):
    source, copy = (reword(table(values), 0, "a bar", "tomorrow") for values in (TABLE, NEW_TABLE))
    assert kinds([source], [copy]) == {"values-merged"}


def test_indifference_survives(kinds):
    source, copy = reword(table(), 0, "a bar", "that I care"), reword(table(NEW_TABLE), 0, "a bar", "that I")
    for dialogue in (source, copy):
        action = {"act": "INFORM", "slot": "price", "values": ["dontcare"], "canonical_values": ["dontcare"]}
        frame(dialogue, 0)["actions"].append(action)
    assert kinds([source], [copy]) == {"indifference-lost"}


def test_the_sources_faults_are_not_blamed_on_the_copy(kinds):
    source, copy = table(), table(NEW_TABLE)
    for dialogue in (source, copy):
        frame(dialogue, 0)["slots"][0]["start"] = 0
        frame(dialogue, 1)["service_results"] *= 2
    assert kinds([source], [copy]) == set()


def test_strays_and_changed_originals_are_reported(kinds):
    output = [table(NEW_TABLE, id=name) for name in ("1", "1~1", "2~1")]
    assert kinds([table()], output) == {"original-changed", "no-source"}
