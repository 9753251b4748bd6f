"""A fight's books: turns, wounds and conditions, and what follows from them on any line."""
