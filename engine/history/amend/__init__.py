"""Correcting the past. `docs/dev/architecture.md` walks through one amend."""
