"""Bringing in what another copy of the journal has. `docs/dev/architecture.md` walks through one merge."""
