"""All annotators, the quickest first."""

from collections.abc import Mapping

from findsight.annotators.base import Annotator
from findsight.annotators.faces import Faces
from findsight.annotators.ocr import Ocr
from findsight.annotators.speech import Speech
from findsight.annotators.subtitles import Subtitles
from findsight.annotators.text_layer import TextLayer

ANNOTATORS: tuple[type[Annotator], ...] = (Subtitles, TextLayer, Faces, Ocr, Speech)
OPTIONAL = {annotator.name: annotator for annotator in ANNOTATORS if annotator.is_optional}


def switched_on(choices: Mapping[str, bool]) -> list[type[Annotator]]:
    """An optional one multiplies the time that indexing takes, so it waits to be chosen."""
    return [each for each in ANNOTATORS if choices.get(each.name, not each.is_optional)]
