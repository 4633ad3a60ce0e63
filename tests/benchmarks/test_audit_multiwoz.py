import pytest

from tests.benchmarks.dialogues import DATABASE, NEW_STAY, stay


@pytest.fixture
def find(write, kinds):
    files = [write(f"db/{domain}_db.json", rows) for domain, rows in DATABASE.items()]
    return lambda copy, source=None: kinds({"A": source or stay()}, {"A~1": copy}, db=files[0].parent)


def test_a_right_copy_passes(find):
    assert find(stay(NEW_STAY)) == set()


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ({"count": "2"}, "db-count"),
        ({"name": "birch house", "phone": "0222"}, "db-misfit"),
        ({"name": "fir tree inn"}, "db-entity"),
        ({"phone": "0111"}, "entity-details"),
        ({"phone": "0444"}, "entity-details"),
        ({"missing": "north"}, "db-match"),
        ({"stars": "5"}, "db-match"),
        ({"missing": "harbour"}, "not-in-schema"),
    ],
)
def test_faults_against_the_database(find, changes, kind):
    assert kind in find(stay(NEW_STAY, **changes))


@pytest.mark.parametrize(
    ("plant", "kind"),
    [
        (lambda d: d["log"][2].update(text="So " + d["log"][2]["text"]), "span"),
        (lambda d: d["goal"]["hotel"]["info"].update(stars="4"), "value-split"),
        (lambda d: d["goal"].update(message=stay()["goal"]["message"]), "old-value-left"),
        (lambda d: d["log"][5]["metadata"]["hotel"]["book"]["booked"][0].update(name="alder lodge"), "value-split"),
        (lambda d: d["log"].pop(), "structure"),
    ],
)
def test_labels_left_behind(find, plant, kind):
    copy = stay(NEW_STAY)
    plant(copy)
    assert kind in find(copy)


def test_an_unlabelled_train_time_may_change_within_the_timetable(find):
    def journey(time):
        state = {"train": {"semi": {"departure": "ely", "destination": "norwich"}, "book": {}}}
        asked = {"text": "From Ely to Norwich .", "metadata": {}}
        return {"log": [asked, {"text": f"A train leaves at {time} .", "metadata": state}]}

    assert find(journey("11:05"), journey("10:05")) == set()
    assert find(journey("11:20"), journey("10:05")) == {"db-timetable"}


def test_the_layout_of_multiwoz_2_2(kinds):
    def taxi(name, place, copied):
        span = {"slot": "hotel-name", "start": 5, "exclusive_end": 5 + len(place), "value": place}
        carried = {"slot": "taxi-destination", "copy_from": "hotel-name", "value": [copied]}
        frames = [
            {
                "service": slot["slot"].split("-")[0],
                "actions": [],
                "slots": [slot],
                "state": {"active_intent": "find", "requested_slots": [], "slot_values": {slot["slot"]: [place]}},
            }
            for slot in (span, carried)
        ]
        turn = {"speaker": "USER", "utterance": f"Book {place} and a taxi there.", "frames": frames}
        return [{"dialogue_id": name, "turns": [turn]}]

    source = taxi("A.json", "alder lodge", "alder lodge")
    assert kinds(source, taxi("A.json~1", "cedar rooms", "cedar rooms")) == set()
    assert kinds(source, taxi("A.json~1", "cedar rooms", "alder lodge")) == {"value-split"}
