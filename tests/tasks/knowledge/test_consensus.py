from reparley.tasks.knowledge.consensus import consensus

SAMPLES = ["It is quiet at night.", "Guests say it is quiet.", "Guests say it is quiet at night!", "Too loud."]


def test_the_response_most_like_the_other_samples_wins():
    assert consensus(["Book it now."], SAMPLES) == SAMPLES[2]


def test_a_beam_may_win_but_beams_cannot_elect_one_another():
    assert consensus(["it is quiet"], SAMPLES[:2]) == "it is quiet"
    assert consensus(["Book it now."] * 9, SAMPLES) == SAMPLES[2]


def test_the_best_beam_wins_where_nothing_agrees():
    assert consensus(["Yes.", "No."], ["Perhaps.", "Never."]) == "Yes."
    assert consensus(["Yes.", ""], ["", "…"]) == "Yes."


def test_a_response_that_stutters_gives_way():
    for stutter in ("It is quiet and quiet at night.", "It is quiet, calm, and quiet at night."):
        assert consensus([stutter], [stutter, stutter, "It is quiet and calm."]) == "It is quiet and calm."
        assert consensus([stutter], [stutter] * 2) == stutter
