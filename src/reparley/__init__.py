"""Turn a few labelled task-oriented dialogues into many whose labels are still right."""
