"""A video's routes, which the walk over all routes reaches only with a still picture."""

import pytest

from findsight import ForbiddenError
from tests.fronts import client_of
from tests.reels import write_reel

SUBTITLES = "1\n00:00:00,200 --> 00:00:00,800\nFirst\n\n2\n00:00:01,200 --> 00:00:01,800\nSecond\n"
FOR_GUESTS = ["shots", "transcript", "annotations", "preview?moment=1.5", "picture"]
FOR_EDITORS = [
    *("playback", "media", "original", "frame?at=1.5", "filmstrip", "clip?start=0&end=2"),
    "segments/aac/0",
]


def test_a_video_is_played_only_by_those_who_may_see_all_of_it(library, photos, without_models):
    write_reel(photos / "reel.mp4", [1, 2], sound=True)
    (photos / "reel.srt").write_text(SUBTITLES)
    library.add(photos)
    first, second = (hit.id for hit in library.search(sort="shot"))
    library.accounts.add("Ada", None, role="archivist")
    token = library.accounts.create_token(library.accounts.add("Eve", None), "walk").secret
    editor, guest = {"Authorization": f"Bearer {token}"}, library.seen_by(None)
    http = client_of(library)

    def statuses(routes, headers=None):
        return {http.get(f"/api/items/{first}/{to}", headers=headers).status_code for to in routes}

    assert statuses(FOR_GUESTS + FOR_EDITORS, editor) == {200}
    assert statuses(FOR_GUESTS) == {404}

    library.access.publish(first)
    assert (statuses(FOR_GUESTS), statuses(FOR_EDITORS)) == ({200}, {401})
    assert [shot.id for shot in guest.player.shots(first)] == [first]
    assert guest.transcript(first) == []
    library.access.publish_fields("subtitles")
    assert [cue.text for cue in guest.transcript(first)] == ["First"]
    with pytest.raises(ForbiddenError):
        guest.player.frame(first, 1.5)

    library.access.restrict(second)
    assert statuses(FOR_GUESTS + FOR_EDITORS, editor) == {404}
