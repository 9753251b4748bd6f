"""A small map with a picture: a hall to the west, and behind a door a vault to the east."""

import base64
import json
from io import BytesIO
from random import Random

from PIL import Image

WIDTH, HEIGHT, PIXELS = 12, 6, 100
VAULT = 6
"""The vault's first column."""


def picture(seed=0, hidden=(), hidden_seed=1, size=(WIDTH, HEIGHT), pixels=PIXELS):
    """A PNG of random blotches. Those on the `hidden` squares come from `hidden_seed`, and the rest from `seed`."""

    def blotches(seed):
        across, down = (4 * squares for squares in size)
        small = Image.frombytes("RGB", (across, down), Random(seed).randbytes(3 * across * down))
        return small.resize([pixels * squares for squares in size], Image.Resampling.NEAREST)

    image, other = blotches(seed), blotches(hidden_seed)
    for x, y in hidden:
        box = (x * pixels, y * pixels, (x + 1) * pixels, (y + 1) * pixels)
        image.paste(other.crop(box), box)
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()


def write_map(path, vault_seed=1):
    def points(*corners):
        return [{"x": x, "y": y} for x, y in corners]

    vault = [(x, y) for x in range(VAULT, WIDTH) for y in range(HEIGHT)]
    export = {
        "resolution": {"map_size": {"x": WIDTH, "y": HEIGHT}},
        "line_of_sight": [points((VAULT, 0), (VAULT, 2)), points((VAULT, 3), (VAULT, HEIGHT))],
        "portals": [{"bounds": points((VAULT, 2), (VAULT, 3)), "closed": True}],
        "image": base64.b64encode(picture(hidden=vault, hidden_seed=vault_seed)).decode(),
    }
    path.write_text(json.dumps(export))
    return path


def heist(folder, rules="tokens", vault_seed=1):
    """Vex and Orn in the hall with a guard, and a jailer unseen in the vault."""
    return [
        *(f"start Keep rules={rules}", f'map load "{write_map(folder / "keep.dd2vtt", vault_seed)}"'),
        *("add pc Vex hp=12 at=0,2", "add pc Orn hp=20 at=0,4", "add npc Guard hp=11 at=4,0", "add npc Jailer at=9,2"),
        "begin",
    ]
