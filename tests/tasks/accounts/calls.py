"""How to call each route of the API, and the least role that may."""

import base64
from io import BytesIO
from typing import Any, NamedTuple

from tests.support import blotches
from tests.tasks.accounts.planting import PASSWORD, SECRET, Targets

ANYBODY, SIGNED_IN, EDITOR, ARCHIVIST = range(4)

_NOTHING = 999_999
_GPX = b"""<gpx version="1.1"><trk><trkseg>
<trkpt lat="1" lon="2"><time>2020-01-01T00:00:00Z</time></trkpt></trkseg></trk></gpx>"""
_SKOS = b"<urn:a> a <http://www.w3.org/2004/02/skos/core#Concept> ."


class Call(NamedTuple):
    least: int
    body: Any
    parameters: dict[str, Any]  # of the path and of the query
    status: int | None  # where it cannot succeed in the planted archive


def _picture():
    blotches(0).save(file := BytesIO(), "PNG")
    return file.getvalue()


def calls(t: Targets) -> dict[str, Call]:
    """By the name of the route. `id` is the item, unless it is given."""
    known = {}

    def know(least, names, body=None, status=None, **parameters):
        known.update(dict.fromkeys(names.split(), Call(least, body, parameters, status)))

    like = {"query": {"type": "item", "id": t.item}}
    ids, series = {"ids": [t.item]}, {"items": [t.item]}
    every_facet = ["tag", "title", "folder", "date", "name", "caption"]

    know(ANYBODY, "search", like | {"facets": every_facet})
    know(ANYBODY, "search_simply", text=SECRET.replace("ret", "rat"))
    know(ANYBODY, "explain dates overview map_markers", like)
    know(ANYBODY, "tree", like | {"depth": 9})
    know(ANYBODY, "trace", item=t.item)
    know(ANYBODY, "lines upload", _picture())
    know(ANYBODY, "upload_preview", status=404)
    know(ANYBODY, "split", line="harbour title:x")
    know(ANYBODY, "fields item preview picture place_in_tree around hubs cell_of annotations")
    know(ANYBODY, "albums descriptors status tiles session sign_out")
    know(ANYBODY, "items links layout", ids)
    know(ANYBODY, "shots transcript", status=400)
    know(ANYBODY, "place_of_path", path=f"#{t.folder}")
    know(ANYBODY, "neighbours", {})
    know(ANYBODY, "cell", {"column": 0, "row": 0, "level": 0})
    know(ANYBODY, "album album_members", id=t.album)
    # These two would load the gazetteer, which knows nothing of the library.
    know(ANYBODY, "find_towns", status=400, name="Bern", k=-1)
    know(ANYBODY, "towns", status=400, south=0, west=0, north=1, east=1, k=-1)
    know(ANYBODY, "newest_comments comments vocabulary terms")
    know(ANYBODY, "term", status=404, id=_NOTHING)
    know(ANYBODY, "iiif_collection iiif_info iiif_service", key="own")
    know(ANYBODY, "iiif_manifest", key="own", id=t.album)
    image = {"region": "full", "size": "max", "rotation": 0, "quality": "default", "format": "jpg"}
    know(ANYBODY, "iiif_image", key="own", **image)
    know(ANYBODY, "schemes description structure")
    know(ANYBODY, "sign_in", {"name": "Gil", "password": PASSWORD})

    know(SIGNED_IN, "change_own_password", {"current": PASSWORD, "new": PASSWORD})
    know(SIGNED_IN, "tokens")
    know(SIGNED_IN, "create_token", {"label": "made in a walk"})
    know(SIGNED_IN, "revoke_token", status=404, id=_NOTHING)

    know(EDITOR, "edit", {"fields": {"rating": 3}})
    know(EDITOR, "original saved_searches label_fields export_skos")
    know(EDITOR, "playback media frame filmstrip clip", status=400, at=0)
    know(EDITOR, "segment", status=400, track="aac", number=0)
    know(EDITOR, "create_album", ids | {"name": f"Made {t.album} {t.change}"})
    know(EDITOR, "rename_album", {"name": f"Renamed {t.album}"}, id=t.album)
    know(EDITOR, "add_to_album", ids, id=t.album)
    know(EDITOR, "remove_from_album reorder_album", {"ids": []}, id=t.album)
    know(EDITOR, "delete_album", id=t.album)
    know(EDITOR, "matching_ids", like)
    know(EDITOR, "save_search", {"name": f"Saved {t.album}", "search": like})
    know(EDITOR, "run_search delete_search", id=t.search)
    know(EDITOR, "rename_search", {"name": f"Renamed {t.search}"}, id=t.search)
    know(EDITOR, "export", {"format": "csv"})
    know(EDITOR, "prepare_export", ids | {"format": "zip"})
    know(EDITOR, "download export_report", status=404)
    know(EDITOR, "evaluate", {"topics": {"1": like["query"]}, "judgements": {"1": [t.item]}})
    know(EDITOR, "duplicates review_duplicates duplicate_search")
    know(EDITOR, "start_duplicate_search stop_duplicate_search")
    know(EDITOR, "restore_duplicates", ids)
    know(EDITOR, "dismiss_duplicates", {"ids": []})
    know(EDITOR, "choose_best_copy suggest_best_copy", status=400)
    know(EDITOR, "geotag", {"picture": like["query"]})
    know(EDITOR, "recognise_places interpolate guesses confirm_guesses reject_guesses", series)
    know(
        EDITOR, "match_track", series | {"track": [base64.b64encode(_GPX).decode()], "zone": "UTC"}
    )
    know(EDITOR, "pin", series | {"place": t.item})
    know(EDITOR, "unpin", {"items": []})
    know(EDITOR, "classify", {"item": t.item, "field": "title"})
    know(EDITOR, "suggest_labels", {"field": "title", "relabel": True})
    know(EDITOR, "cross_validate", {"field": "title"})
    know(EDITOR, "plot_confusions", {"field": "nothing"}, status=400)  # Matplotlib is slow to load
    know(EDITOR, "accept_labels withdraw_labels", {"field": "form", "labels": {t.item: "round"}})
    know(EDITOR, "add_comment", {"text": "Seen"})
    know(EDITOR, "edit_comment", {"text": "Edited"}, id=t.comment)
    know(EDITOR, "delete_comment", id=t.comment)
    know(EDITOR, "suggest_tags", typed="zq")
    know(EDITOR, "edit_many", {"where": "has:title", "set": {"rating": 2}} | ids)
    know(EDITOR, "history item_history manifestations")
    know(EDITOR, "change undo", id=t.change)
    know(EDITOR, "join_files", ids, status=400)
    know(EDITOR, "set_role", {"role": "master"}, file=t.item)
    know(EDITOR, "show_file original_file", file=t.item)
    know(EDITOR, "part_file", status=400, file=t.item)

    know(ARCHIVIST, "skipped prune check shares accounts access_rules find_collections")
    know(ARCHIVIST, "switch_descriptor", {"enabled": True}, name="palette")
    know(ARCHIVIST, "set_indexing", {"paused": False})
    know(ARCHIVIST, "add", {"wait": False})
    know(ARCHIVIST, "remove", {"paths": ["nowhere"]}, status=404)
    know(ARCHIVIST, "write_positions", {"items": []})
    know(ARCHIVIST, "close_vocabulary", {"closed": False})
    know(ARCHIVIST, "add_term", {"name": "Boats"})
    know(ARCHIVIST, "edit_term", {}, status=404, id=_NOTHING)
    know(ARCHIVIST, "remove_term remove_account", status=404, id=_NOTHING)
    know(ARCHIVIST, "import_skos", _SKOS, status=400)
    know(ARCHIVIST, "clear_vocabulary")
    know(ARCHIVIST, "create_share", {})
    know(ARCHIVIST, "revoke_share")
    know(ARCHIVIST, "add_account", {"name": "Ada"}, status=400)
    know(ARCHIVIST, "change_account", {}, status=404, id=_NOTHING)
    know(ARCHIVIST, "restrict", {})
    know(ARCHIVIST, "release unrestrict publish unpublish")
    know(ARCHIVIST, "publish_fields", {"fields": ["title", "date"]})
    know(ARCHIVIST, "set_watermark", {"text": None})
    know(ARCHIVIST, "define_scheme", {"name": "Own", "levels": {"box": []}})
    know(ARCHIVIST, "delete_scheme", name="Own")
    know(ARCHIVIST, "create_unit", {"title": "Papers", "level": "fonds"})
    know(ARCHIVIST, "move_unit", {"to": None}, id=t.unit)
    know(ARCHIVIST, "file_items", ids | {"under": t.unit})
    know(ARCHIVIST, "delete_unit", id=t.unit)
    know(ARCHIVIST, "backup snapshots")
    know(ARCHIVIST, "restore", status=404, name="none")
    know(ARCHIVIST, "import_catalogue", b"file,title\nstaff.jpg,Staff\n", dry_run=True)
    return known
