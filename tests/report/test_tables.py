from reparley.report.tables import score_table


def test_a_loss_in_nats_is_not_shown_in_percent():
    table = score_table("", {"none": {"success": 0.807, "sentence_score": 2.61}})
    assert table.rows == [["none", "80.7", "2.61"]]
