"""Correcting the past. `docs/architecture.md` walks through one amend."""
