"""A web server on loopback, and the documents that tests put on it."""

import io
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import blotches


class Site(ThreadingHTTPServer):
    """`pages` maps a path to its content, to (status, headers, content), or to a list of these.

    A list is answered in turn, and its last entry from then on.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.asked = []
        self.agents = set()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.agents.add(self.headers["User-Agent"])
        page = self.server.pages.get(self.path, (404, {}, b""))
        if isinstance(page, list):
            page = page.pop(0) if len(page) > 1 else page[0]
        status, headers, content = page if isinstance(page, tuple) else (200, {}, page)
        content = json.dumps(content) if isinstance(content, dict) else content
        content = content.encode() if isinstance(content, str) else content
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def jpeg(seed, size=(80, 64)):
    blotches(seed).resize(size).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def canvas(base, name, label, **body):
    """Of version 3, with a picture of 4000 × 3000 behind the Image API."""
    service = {"id": f"{base}/image/{name}", "type": "ImageService3", "profile": "level1"}
    image = {"id": f"{base}/static/{name}.jpg", "type": "Image", "service": [service]} | body
    painting = {"type": "Annotation", "motivation": "painting", "body": image}
    return {
        "id": f"{base}/canvas/{name}",
        "type": "Canvas",
        "label": {"none": [label]},
        "width": 4000,
        "height": 3000,
        "items": [{"type": "AnnotationPage", "items": [painting]}],
    }


def manifest(address, title, *canvases, **more):
    return {"id": address, "type": "Manifest", "label": {"en": [title]}, "items": canvases} | more


def oai(*records, token="", error=None):
    body = (
        f"<ListRecords>{''.join(records)}<resumptionToken>{token}</resumptionToken></ListRecords>"
    )
    return (
        '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
        "<responseDate>2024-05-31T10:00:00Z</responseDate>"
        + (f'<error code="{error}"/>' if error else body)
        + "</OAI-PMH>"
    )


def oai_record(key, title=None, identifier="none"):
    """Without a title it is deleted."""
    if title is None:
        return f'<record><header status="deleted"><identifier>{key}</identifier></header></record>'
    return (
        f"<record><header><identifier>{key}</identifier></header><metadata>"
        '<dc xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<dc:title>{title}</dc:title><dc:identifier>{identifier}</dc:identifier>"
        "</dc></metadata></record>"
    )
