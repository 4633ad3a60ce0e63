"""From a corpus and a recipe to new dialogues: seeding, batches, retries and the count of what happened."""
