import pytest

from builders import dialogue
from reparley.dialogue.source import Source
from reparley.guard.rewrite import reject_rewrite

SOURCE = Source(dialogue("A cheap coach to [Oslo](city)."), {})
OSLO = (17, 21)


@pytest.mark.parametrize(
    ("rewrite", "reason"),
    [
        (["The cheap coach for ", OSLO, ", please."], None),
        (["The cheap one for ", OSLO], "new number"),
        (["Why not a cheap coach to ", OSLO], "new negation"),
        ([(0, 22), " Thanks."], None),
        (["To Oslo."], "value lost"),
        (["To ", (17, 19), (19, 21)], "value lost"),
        ([OSLO, ", yes, ", OSLO], "value repeated"),
        (["Two to ", OSLO], "new number"),
        ([OSLO, " at noon"], "new number"),
        (["A luxury coach to ", OSLO], "new value"),
    ],
)
def test_a_rewrite_speaks_the_same_values_once_each(rewrite, reason):
    text = SOURCE.dialogue.turns[0].text
    assert reject_rewrite(text, rewrite, SOURCE.anchors[0], frozenset({"cheap", "luxury"})) == reason
