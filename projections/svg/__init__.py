"""A board's map as SVG, for any page that shows one.

A `Drawer` turns each board into a `Drawing`. `markup` writes one out as a `<footfall-map>` element, which reads without
a script, and `changes` gives what that element's `apply` needs to get from one drawing to the next.

It draws whatever is on the board. For players, give it `public_board(board)`.
"""

from .backdrop import Backdrop, backdrop_of
from .drawer import Box, Drawer, Drawing, action_in, ways_in
from .element import assets, changes, image_file, markup
from .key import key_markup
from .labels import labels_for
from .layers import LAYERS
from .marks import Sprite
from .overlays import door_handles, sight_markup, steps_markup, watched_markup, way_markup
from .pawns import face_of
from .picture import CutPicture, cut
from .tiles import Tiles

__all__ = [
    "LAYERS",
    "Backdrop",
    "Box",
    "CutPicture",
    "Drawer",
    "Drawing",
    "Sprite",
    "Tiles",
    "action_in",
    "assets",
    "backdrop_of",
    "changes",
    "cut",
    "door_handles",
    "face_of",
    "image_file",
    "key_markup",
    "labels_for",
    "markup",
    "sight_markup",
    "steps_markup",
    "watched_markup",
    "way_markup",
    "ways_in",
]
