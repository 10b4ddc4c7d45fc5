"""Valid documents with a few changes to their structure, which reach further than noise does."""

import copy
import json
import re
import zipfile
from contextlib import suppress
from io import BytesIO

from lxml import etree

from findsight.core.text import printable
from tests.hardening.awkward import INTEGERS, NUMBERS, TEXTS

_WORDS = [
    *TEXTS,
    *map(str, INTEGERS + NUMBERS),
    *("a.jpg", "a.jpg#page=0", "a.jpg#page=" + "9" * 30, "a.jpg#t=9,1", "%ff%00.jpg", "http://["),
    *("0000", "0001", "9999-12-31T23:59:59-23:59", "c. 9999", "31/02/1900", "1/0", "1e999", "٢٠٢٠"),
    *(
        "&#" + "9" * 5000 + ";",
        "&#xD800;",
        "level",
        "scheme",
        "latitude",
        "kind",
        "\u0130",
        "\udc80",
    ),
]
_VALUES = [*_WORDS, *INTEGERS, *NUMBERS, None, True, [], {}, [[]], [None], {"": {}}, [{}]]
_TOKEN = re.compile(r"\w+|\n|.")


def mutated(content, chance):
    """In the way that suits its format. One time in six, it is its bytes that are damaged."""
    if chance.random() < 1 / 6:
        return _bytes(content, chance)
    if content.startswith(b"PK"):
        return _archive(content, chance)
    with suppress(etree.XMLSyntaxError):
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return _xml(etree.fromstring(content, parser), chance)
    with suppress(ValueError):
        return json.dumps(_json([json.loads(content)], chance)[0], indent=1).encode()
    with suppress(ValueError):
        lines = _json([json.loads(line) for line in content.splitlines()], chance)
        return "\n".join(map(json.dumps, lines)).encode()
    return mutated_text(content.decode(errors="replace"), chance).encode(errors="surrogatepass")


def mutated_text(text, chance):
    tokens = _TOKEN.findall(text) or [""]
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randrange(len(tokens)), chance.randrange(len(tokens))
        run = "".join(tokens[other : other + chance.randint(1, 12)])
        tokens[at] = chance.choice(["", tokens[other], run, *chance.sample(_WORDS, 2)])
    return "".join(tokens)


def _bytes(content, chance):
    at = chance.choice(
        [chance.randrange(len(content)), max(0, len(content) - chance.randint(1, 99))]
    )
    return chance.choice(
        [
            content[:at],
            content[:at] + chance.randbytes(2) + content[at + 2 :],
            content[:at] + b"\xff\xff" + content[at + 2 :],
            content + content,
            content.decode(errors="replace").encode(chance.choice(["utf-16", "utf-8-sig"])),
        ]
    )


def _archive(content, chance):
    with zipfile.ZipFile(BytesIO(content)) as old, zipfile.ZipFile(file := BytesIO(), "w") as new:
        names = old.namelist()
        chosen = chance.choice([*names, *(name for name in names if "sheet1" in name)] * 3)
        for name in names:
            new.writestr(
                name, mutated(old.read(name), chance) if name == chosen else old.read(name)
            )
    return file.getvalue()


def _xml(root, chance):
    for _ in range(chance.randint(1, 6)):
        elements = list(root.iter(etree.Element))
        element, other = chance.choice(elements), chance.choice(elements)
        word, parent = printable(chance.choice([*_WORDS, other.text or ""])), element.getparent()
        match chance.randrange(8):
            case 0 if parent is not None:
                parent.remove(element)
            case 1 if parent is not None:
                element.addnext(copy.deepcopy(element))
            case 2:
                element.append(copy.deepcopy(other))
            case 3 if parent is not None:
                element.tag = other.tag
            case 4:
                element.clear()
            case 5 | 6 if holders := [each for each in elements if each.attrib]:
                holder = chance.choice(holders)
                holder.set(chance.choice(holder.keys()), word)
            case _:
                chance.choice([each for each in elements if not len(each)]).text = word
    return etree.tostring(root)


def _json(documents, chance):
    for _ in range(chance.randint(1, 5)):
        places = list(_places(documents))
        (holder, key), (other, other_key) = chance.choice(places), chance.choice(places)
        match chance.randrange(6):
            case 0 if holder is not documents:
                del holder[key]
            case 1:
                holder[key] = copy.deepcopy(other[other_key])
            case 2:
                holder[key] = [holder[key], copy.deepcopy(holder[key])]
            case 3 if isinstance(holder, dict):
                holder[chance.choice([str(other_key), chance.choice(_WORDS)])] = holder.pop(key)
            case _:
                holder[key] = copy.deepcopy(chance.choice(_VALUES))
    return documents


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])
