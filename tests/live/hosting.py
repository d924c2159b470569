"""A plain file server for a folder, which keeps a list of what reached it."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Host:
    address: str = ""
    requests: list[str] = field(default_factory=list)


@contextmanager
def hosting(folder):
    host = Host()

    class Handler(SimpleHTTPRequestHandler):
        def parse_request(self):
            host.requests.append(self.raw_requestline.decode("latin-1").strip())
            return super().parse_request()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        host.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield host
        finally:
            server.shutdown()
