"""Bringing in what another copy of the journal has. `docs/architecture.md` walks through one merge."""
