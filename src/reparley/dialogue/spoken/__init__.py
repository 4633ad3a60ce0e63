"""Numbers, times and dates as people say them: how to find each in a text, and how to say another."""
