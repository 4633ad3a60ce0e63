"""What the formats of labelled utterances share: `rasa`, `bio`, `conll` and `table`."""
