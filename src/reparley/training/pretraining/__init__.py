"""Adaptive pre-training: what is hidden of a text, the learner that restores it, and the stages of a run."""
