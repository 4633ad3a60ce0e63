"""One training loop for every task, and the folders that trained models are kept in."""
