"""What a labelled dialogue is, how its text is edited, and where its labels are spoken."""
