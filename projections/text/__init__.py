"""Each event as a sentence that a GM can read aloud."""
