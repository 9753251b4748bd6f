"""A recap's story. Events are read as episodes, the best of those are chosen, and only then are they worded."""
