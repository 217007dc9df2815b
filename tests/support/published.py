"""Other projects' documentation: inventories, and a server on the loopback interface that publishes them."""

import contextlib
import http.server
import threading
import zlib

HEADER = "# Sphinx inventory version 2\n# Project: {}\n# Version: 2.1\n# The rest is compressed using zlib.\n"
PANTRY = """\
pantry py:module 0 api.html#module-$ -
pantry.Jar py:class 1 api.html#$ -
pantry.Jar.open py:method 1 api.html#$ -
pantry.Jar.lid py:property 1 api.html#$ -
pantry.stock py:function 1 api.html#$ -
kitchen.legacy py:function 1 old.html#$ -
shelves std:label -1 guide.html#$ Stacking the shelves
Best Before std:term -1 glossary.html#term-Best-Before -
guide std:doc -1 guide.html The guide
JAR_SIZE c:macro 1 c.html#c.$ -
"""


def inventory(lines=PANTRY, project="Pantry"):
    return HEADER.format(project).encode() + zlib.compress(lines.encode())


def link_to_pantry(box, settings="", place="pantry.inv"):
    """The inventory is a local file, so a real build needs no network either."""
    box.write({"docs/pantry.inv": inventory()})
    mapping = {"pantry": ("https://pantry.invalid/2/", place)}
    box.conf(f"extensions.append('sphinx.ext.intersphinx')\nintersphinx_mapping = {mapping}\n{settings}")


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        answer = self.server.files.get(self.path)
        with contextlib.suppress(ConnectionError):
            if answer is None:
                self.send_error(404)
            elif callable(answer):
                answer(self)
            else:
                self.begin(200, {"Content-Length": len(answer)})
                self.wfile.write(answer)

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def serving():
    """`files` maps a path to its content, or to a function that answers for itself."""
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.files, server.requests, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
