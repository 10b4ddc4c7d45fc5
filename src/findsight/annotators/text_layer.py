"""The text that a PDF page carries."""

from findsight.annotators.base import Annotator, Still
from findsight.core.annotations import Annotation


class TextLayer(Annotator):
    name = "text_layer"
    activity = "Taking the text of"
    field = "text"
    stills = ("picture", "page")  # a PDF of one page is a picture
    format = "pdf"
    is_optional = False

    def of_still(self, still: Still) -> list[Annotation]:
        from findsight.media.reading import text_layer

        return text_layer(still.path, still.page, still.size)
