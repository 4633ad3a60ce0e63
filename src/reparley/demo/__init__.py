"""The corpus behind `reparley demo`. Its dialogues and labels are model-written, its businesses invented."""
