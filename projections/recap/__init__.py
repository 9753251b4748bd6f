"""Recaps: the story of a session, an encounter or a campaign, for players or for the GM."""

from .render import render_chunks
from .request import FORMATS, Format, Recap

__all__ = ["FORMATS", "Format", "Recap", "render_chunks"]
