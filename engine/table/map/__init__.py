"""The verbs that build a map, and that say what players see of it."""
