"""The server's limits. Each is well above what a real table needs."""

import sys

MOST_PAGES = 100
"""How many pages can follow the game at once. The players' and the GM's are counted apart."""
MOST_CONNECTIONS = 250 if sys.platform == "win32" else 6 * MOST_PAGES
"""The limit for each listener.

A browser opens up to six while a page loads, and on Windows the event loop can watch only 512 sockets in all.
"""
QUIET_SECONDS = 10
"""The longest that a page waits for an answer while nothing changes. SILENCE_MS in live.js must be well above it."""
STALLED_SECONDS = 10
"""Each connection is checked this often, and closed if the other end has left it waiting since the last check."""

LARGEST_REQUEST = 100_000
"""The largest request in bytes, which leaves room for the longest line."""
LARGEST_UPLOAD = 256 * 2**20
MOST_UPLOADS = 20
"""How many files can be uploaded together."""
