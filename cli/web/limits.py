"""What the server takes. Each is well above a real table's needs."""

import sys

MOST_PAGES = 100
"""That follow the game at one time, of the players' and again of the GM's."""
MOST_CONNECTIONS = 250 if sys.platform == "win32" else 6 * MOST_PAGES
"""To each listener. A browser opens up to six while a page loads. On Windows, the loop can watch 512 sockets in all."""
QUIET_SECONDS = 10
"""The longest that a page waits for an answer while nothing changes. SILENCE_MS in live.js must be well above it."""
STALLED_SECONDS = 10
"""Each connection is checked this often, and closed if the other end has left it waiting since the last check."""

LARGEST_REQUEST = 100_000
"""In bytes, which leaves room for the longest line."""
LARGEST_UPLOAD = 256 * 2**20
MOST_UPLOADS = 20
"""Files that are sent together."""
