"""R@1 and R@10 of synthetic paintings: for each descriptor alone, and for each kind of painter."""

from benchmarks.paint import Peer, PlainGrid, library_of, our_recalls, painted
from benchmarks.paintings import PAINTERS
from benchmarks.setting import Result, Setting
from findsight.descriptors.registry import OWN, descriptor_named

ROWS = 1000

_PAINTINGS = 200


def run(setting: Setting) -> Result:
    paths = sorted(setting.captions())
    names = [name for name in OWN if "paint" in descriptor_named(name).answers]
    sets = {name: painted(paths, painter, _PAINTINGS) for name, painter in PAINTERS.items()}
    peer, plain_grid = Peer(paths), PlainGrid(paths)
    with library_of(setting, paths) as library:
        painters = [
            {
                "painter": name,
                "ours": our_recalls(library, paths, paintings),
                "peer": peer.best_recalls(paintings)[0],
                "plain_grid": plain_grid.recalls(paintings),
            }
            for name, paintings in sets.items()
        ]
        library.descriptors.enable(*names)
        methods = [
            {"method": name, "recalls": our_recalls(library, paths, sets["standard"], using=name)}
            for name in names
        ]
    recall, peer_recall = painters[0]["ours"][0], painters[0]["peer"][0]
    return {
        "ratio": round(recall / max(peer_recall, 1 / _PAINTINGS), 3),
        "rows": len(paths),
        "recall": recall,
        "peer_recall": peer_recall,
        "methods": methods,
        "painters": painters,
        "queries": "synthetic",
    }
