"""Questions that change nothing: why, sight and the rule reference."""
