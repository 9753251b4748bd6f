"""A line's way to the journal: the referee, the dice of real play, the writer and the look-back."""
