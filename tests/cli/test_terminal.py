import re
import sys
from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image

from findsight.cli.main import findsight as commands
from findsight.cli.output import show
from tests.support import findsight


@pytest.mark.parametrize(
    ("term", "program", "payload"),
    [
        ("xterm-kitty", "", r"\x1b_G(?:a=T,f=100,q=2,)?m=[01];([^\x1b]{1,4096})\x1b\\"),
        ("xterm-256color", "iTerm.app", r"\x1b\]1337;File=inline=1;[\w=;]*:(.*?)\a"),
    ],
)
def test_a_terminal_that_can_shows_thumbnails(shapes, capsys, monkeypatch, term, program, payload):
    monkeypatch.delenv("TMUX", raising=False)
    monkeypatch.setenv("TERM", term)
    monkeypatch.setenv("TERM_PROGRAM", program)
    [hit] = hits = shapes.search(where="name:a1.jpg")
    show(hits, as_json=False)
    assert capsys.readouterr().out == f"{hit.path}\n"

    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    show(hits, as_json=False)
    shown = b64decode("".join(re.findall(payload, capsys.readouterr().out)))
    expected = Image.open(BytesIO(shapes.preview(hit.id)))
    if term == "xterm-kitty":  # which gets no size in cells, since it might squash the picture
        assert expected.height > 160
        expected.thumbnail((480, 160))
    assert Image.open(BytesIO(shown)).tobytes() == expected.tobytes()

    monkeypatch.setenv("TERM", "tmux-256color")
    show(hits, as_json=False)
    assert "\x1b" not in capsys.readouterr().out


def test_the_shell_completes_options():
    assert "_FINDSIGHT_COMPLETE=zsh_complete" in findsight("completion", "zsh").stdout
    asking = {"_FINDSIGHT_COMPLETE": "bash_complete", "COMP_CWORD": "2"}
    offered = findsight(env=asking | {"COMP_WORDS": "findsight search --ske"})
    assert offered.stdout.split() == ["plain,--sketch"]


@pytest.mark.parametrize("name", commands.commands)
def test_each_help_text_has_an_example(name):
    assert re.search(rf"Examples?:.*findsight {name}\b", commands.commands[name].help, re.DOTALL)
