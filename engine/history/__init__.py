"""Work on the whole history: amend, audit and recover."""
