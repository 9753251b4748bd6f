"""How far a sampled share may lie from the true chance."""

from math import sqrt

_Z = 1.959964
"""For 95% confidence."""


def interval(count: int, samples: int) -> tuple[float, float]:
    """Wilson's interval, which stays wide enough at a count of none or all."""
    middle, whole = count + _Z**2 / 2, samples + _Z**2
    reach = _Z * sqrt(count * (samples - count) / samples + _Z**2 / 4)
    return max(0.0, round((middle - reach) / whole, 6)), min(1.0, round((middle + reach) / whole, 6))


def margin(samples: int) -> float:
    """The most for any share, which is at one half. With no samples, the share is exact."""
    return round(_Z / (2 * sqrt(samples)), 6) if samples else 0
