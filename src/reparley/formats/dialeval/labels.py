"""What DialEval's annotators are asked, and the labels that they choose from."""

CRITERIA = ("A", "S", "E")
SCALE = ("-2", "-1", "0", "1", "2")
NUGGET = "nugget"
NUGGETS = {"user": ("CNUG0", "CNUG", "CNUG*", "CNaN"), "system": ("HNUG", "HNUG*", "HNaN")}
"""The labels open to each speaker."""
