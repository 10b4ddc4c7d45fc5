"""The command and the server, as tests reach them."""

import json
import subprocess
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
from click.testing import CliRunner
from fastapi.testclient import TestClient

from findsight.cli.main import findsight
from findsight.server.api.shared import Served
from findsight.server.app import create_app
from findsight.server.uploads import Uploads
from tests.support import COMMAND


def invoke(library, *arguments, typed=None):
    """Runs a command in this process, where its refusals are raised. Returns Click's result."""
    words = [*map(str, arguments), "--library", str(library.path)]
    done = CliRunner().invoke(findsight, words, typed, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def printed(library, *arguments, typed=None):
    """What the command writes to stdout, parsed if it is asked for `--json`."""
    output = invoke(library, *arguments, typed=typed).stdout
    return json.loads(output) if "--json" in arguments else output


def client_of(library, addresses=None, base_url="http://localhost", **options):
    """For a server in this process, which indexes nothing by itself."""
    idle = SimpleNamespace(is_busy=False, paused=False, rescan=lambda: None)
    app = create_app(Served(library, idle, Uploads()), addresses)
    return TestClient(app, base_url=base_url, **options)


def api_of(library):
    """The same, with paths that start below /api."""
    return client_of(library, base_url="http://localhost/api")


class Server:
    """`findsight serve` in a process of its own. As a context, it starts and stops."""

    def __init__(self, library, *folders):
        self.library = library
        self._folders = folders
        self._port = 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        """After a stop, on the same port as before."""
        options = ["--library", self.library, "--port", str(self._port), "--no-browser", "--json"]
        command = [*COMMAND, "serve", *self._folders, *options]
        self.process = psutil.Popen(command, stdout=subprocess.PIPE)
        reply = self.process.stdout.readline()
        assert reply, "the server did not start"
        self.url = json.loads(reply)["url"]
        self._port = urlsplit(self.url).port

    def stop(self):
        if self.process.poll() is None:
            workers = self.process.children(recursive=True)
            self.process.terminate()
            self.process.wait()
            psutil.wait_procs(workers)
        self.process.stdout.close()
