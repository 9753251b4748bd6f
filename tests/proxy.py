"""A proxy on this machine that stands in for a tunnel. It holds back each response until the whole of it has come."""

from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import urlsplit


class Proxy(ThreadingHTTPServer):
    def __init__(self, link, origin):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target, self.origin = urlsplit(link), urlsplit(origin or link)
        self.link = self.target._replace(netloc=f"127.0.0.1:{self.server_port}").geturl()
        self.fault_for = lambda path: None
        """Gives the fault for a path's response: None to pass it on, "lost" to send nothing, or a status to send."""
        self.lost, self.closed = [], Event()


class _Relay(BaseHTTPRequestHandler):
    def relay(self):
        try:
            status, headers, body = self._fetch()
        except (OSError, HTTPException):
            status, headers, body = 502, [], b""
        fault = self.server.fault_for(self.path)
        if fault == "lost":
            self.server.lost.append(self.path)
            self.server.closed.wait()
            return
        with suppress(OSError):  # the browser has gone
            self.send_response_only(fault or status)
            for name, value in [] if fault else headers:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"" if fault else body)

    do_GET = do_POST = relay

    def _fetch(self):
        origin = self.server.origin
        headers = dict(self.headers) | {"Host": origin.netloc, "Origin": f"{origin.scheme}://{origin.netloc}"}
        connection = HTTPConnection(self.server.target.netloc)
        try:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            connection.request(self.command, self.path, body, headers)
            response = connection.getresponse()
            return response.status, response.getheaders(), response.read()
        finally:
            connection.close()


@contextmanager
def proxy_to(link, origin=None):
    """Run a proxy to a link. `origin` is the address that it presents to the server, by default the link's own."""
    with Proxy(link, origin) as proxy:
        Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.closed.set()
            proxy.shutdown()
