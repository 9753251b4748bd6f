"""Events as clauses, clauses as the log's sentences, and making any text safe to show."""
