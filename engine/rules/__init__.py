"""The built-in rule systems. A rule imports only `engine.contract` and `engine.dice`."""
