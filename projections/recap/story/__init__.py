"""A recap's story: events are read as episodes, which are joined, chosen and only then worded."""
