"""The measures of each task, as pure functions without PyTorch. BLEU and ROUGE need the `score` extra."""
