"""Start the given `footfall` program's server, and fetch each page and its first update."""

import json
import subprocess
import sys
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

browser = build_opener(HTTPCookieProcessor(), ProxyHandler({}))
with subprocess.Popen([sys.argv[1], "serve", "--json", "--port", "0"], stdout=subprocess.PIPE) as server:
    try:
        for link in json.loads(server.stdout.readline()).values():
            assert b"<footfall-map" in browser.open(link, timeout=30).read()
            assert b"Vex" in browser.open(urljoin(link, "updates"), timeout=30).read()
    finally:
        server.terminate()
