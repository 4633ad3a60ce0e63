"""What people read: dialogues on a terminal, and the accounts of a run."""
