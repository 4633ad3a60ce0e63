from made_up_results import made_up_study
from reparley.report.tables import score_table, study_table


def test_a_loss_in_nats_is_not_shown_in_percent():
    table = score_table("", {"none": {"success": 0.807, "sentence_score": 2.61}})
    assert table.rows == [["none", "80.7", "2.61"]]


def test_a_domain_with_nothing_to_predict_has_no_column():
    study = made_up_study({"none": {"10": 0.3}, "default": {"10": 0.4}})
    study.empty["all"]["domains"]["greet"] = {study.metric: 1.0}
    assert study_table(study).head[2:5] == ["hotel", "train", "All"]
