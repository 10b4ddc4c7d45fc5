"""The features that change a library, or write files."""

import base64

from playwright.sync_api import Page

from benchmarks.browser import (
    choose,
    click,
    download,
    enter,
    fill,
    open_library,
    select_all,
    unfold,
    until,
)
from benchmarks.features.use import Feature, Use
from benchmarks.serving import wait_until_idle

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_NEW_PHOTOS = 5


def cataloguing(use: Use) -> dict[str, Feature]:
    library, item, words, name = use.library, use.item, use.words(), f"Album {use.turn}"
    next_change = 1 + max((change.id for change in library.history.list(k=1)), default=0)
    history = [{}, *open_library("Catalogue"), "Show history"]
    some = "kind:picture id:..100"
    ids = library.searches.ids(where=some)
    terms = "".join(
        f'<urn:{use.turn}:{n}> a <{_SKOS}Concept>; <{_SKOS}prefLabel> "Term {use.turn} {n}"@en'
        + (f"; <{_SKOS}broader> <urn:{use.turn}:{n // 10}> .\n" if n else " .\n")
        for n in range(1000)
    )
    thesaurus = use.file("terms.ttl", terms)

    def edit() -> None:
        library.edit(item, {"title": words})

    return {
        "Edit": Feature(
            edit,
            ("PATCH", f"items/{item}", {"fields": {"title": words}}),
            ["edit", item, f"title={words}"],
            [{"view": item}, "Edit", fill("Title", words), "Save"],
        ),
        "History": Feature(library.history.list, ("GET", "history", None), ["history"], history),
        "Undo": Feature(
            library.history.undo,
            ("POST", f"history/{next_change}/undo", None),
            ["undo"],
            [*history, click("button", "Undo:")],
            before=edit,
        ),
        "Comment": Feature(
            lambda: library.comments.add(item, words),
            ("POST", f"items/{item}/comments", {"text": words}),
            ["comments", "add", item, words],
            [{"view": item}, "Comment", fill("Your comment", words), "Save"],
        ),
        "An album of 100": Feature(
            lambda: library.albums.create(name, ids),
            ("POST", "albums", {"name": name, "ids": ids}),
            ["albums", "create", name, *ids],
            [{"where": some}, select_all, "Add to album", fill("Name of a new album", name), enter],
        ),
        "Import 1,000 terms": Feature(
            lambda: library.vocabulary.import_skos(thesaurus),
            ("POST", "vocabulary/skos", thesaurus.read_bytes()),
            ["vocabulary", "import", thesaurus],
            [
                {},
                *open_library("Catalogue"),
                unfold("Vocabulary of tags"),
                choose(".thesaurus [type=file]", thesaurus),
            ],
        ),
    }


def exchanging(use: Use) -> dict[str, Feature]:
    library, catalogue, some = use.library, [{}, *open_library("Catalogue")], "id:..1000"
    rows = "".join(f"R{n},Print {use.turn}\n" for n in range(1000))
    table = use.file("table.csv", f"identifier,title\n{rows}")
    exported, backup = use.folder / "export.csv", use.folder / "backup.zip"
    topics = "".join(f"{n}\t{use.words(40 * n)}\n" for n in range(1, 11))
    judged = "".join(f"{n} 0 id:{use.pick(use.pictures, n).id} 1\n" for n in range(1, 11))
    files = {"topics": use.file("topics.txt", topics), "judgements": use.file("qrels.txt", judged)}
    sent = {name: base64.b64encode(file.read_bytes()).decode() for name, file in files.items()}

    def send_table(page: Page) -> None:
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Import a catalogue…").click()
        chooser.value.set_files(table)

    return {
        "Evaluate 10 topics": Feature(
            lambda: library.evaluate(*files.values()),
            ("POST", "evaluate", sent),
            ["evaluate", *files.values()],
            [
                {},
                *open_library("Search"),
                unfold("Measure how well it finds"),
                *(choose(f"input[name={name}]", file) for name, file in files.items()),
                "Measure",
            ],
        ),
        "Export up to 1,000 rows": Feature(
            lambda: library.export(exported, where=some),
            ("POST", "export", {"format": "csv", "search": {"where": some}}),
            ["export", exported, "--where", some],
            [
                {"where": some},
                "Keep",
                "Export all",
                click("radio", "CSV"),
                download("button", "Download"),
            ],
        ),
        "Import 1,000 rows": Feature(
            lambda: library.import_metadata(table),
            ("POST", f"import?file_name={table.name}", table.read_bytes()),
            ["import", table],
            [*catalogue, send_table, "Import"],
        ),
        "Backup": Feature(
            lambda: library.backup(backup),
            ("GET", "backup", None),
            ["backup", backup],
            [*catalogue, unfold("Backups"), download("link", "Download a backup")],
            warm_up=False,
        ),
    }


def indexing(use: Use) -> dict[str, Feature]:
    library, photos = use.library, list(use.captions)
    for n in range(_NEW_PHOTOS):
        # Bytes after the end of a JPEG make it a picture of its own.
        use.file(f"new/{n}.jpg", use.pick(photos, n).read_bytes() + b"%d" % use.turn)
    new, folders = use.folder / "new", [{}, *open_library("Folders")]
    indexed = until(lambda _: wait_until_idle(use.server))
    return {
        f"Add {_NEW_PHOTOS} photos": Feature(
            lambda: library.add(new),
            ("POST", "add", {"paths": [str(new)]}),
            ["add", new],
            [*folders, fill("Folder path", new), "Add folder", indexed],
        ),
        "Rescan": Feature(library.add, ("POST", "add", {}), ["add"], None),
        f"Remove {_NEW_PHOTOS} photos": Feature(
            lambda: library.remove(new),
            ("POST", "remove", {"paths": [str(new)]}),
            ["remove", new],
            [*folders, f"Remove {new}", "Remove from the library"],
            before=lambda: library.add(new),
            warm_up=False,
        ),
        "Check": Feature(library.check, ("POST", "check", None), ["check"], None, warm_up=False),
    }
