"""Records as MPEG-7: a unit is a collection, a file is content, and a span of it is a segment."""

import re
from collections.abc import Iterator

from findsight.interchange.records import Record
from findsight.interchange.standards import mpeg7_time
from findsight.interchange.standards.composing import XSI, Entry, Texts, builder, document, gap
from findsight.interchange.standards.mpeg7 import TOOL
from findsight.interchange.standards.parsing import Element
from findsight.interchange.standards.trees import Placed, Tree
from findsight.interchange.standards.values import milliseconds, uri_of
from findsight.media.formats import AUDIO_SUFFIXES, VIDEO_SUFFIXES, suffix_of

_MPEG7 = "urn:mpeg:mpeg7:schema:2001"
_E = builder(_MPEG7, {"xsi": XSI})
_AUTHOR = "urn:mpeg:mpeg7:cs:RoleCS:2001:AUTHOR"
_TIME_POINT = re.compile(r"\d{4}(-\d\d(-\d\d(T\d\d(:\d\d(:\d\d)?)?)?)?)?", re.ASCII)


def write(tree: Tree) -> Iterator[bytes]:
    """The schema wants the files of a unit before its other parts, and at least one record."""
    root = _E.Mpeg7(_E.Description(_of_type("ContentEntityType"), gap()))
    return document(root, tree.outline if tree.roots else [Placed(0, Record())], _element)


def _element(entry: Entry) -> Element:
    record, is_top = entry.record, entry.whole is None
    if entry.whole and (medium := _medium(entry.whole)):
        return _segment(entry, f"{medium}Segment", [])
    if medium := _medium(entry):
        media = _segment(entry, medium, [_location(record.files)])
        kind = _of_type(f"{medium}Type")
        return _E("MultimediaContent" if is_top else "Content", kind, media)
    content = [*_description(entry.texts), *[gap()] * entry.has_parts]
    if not is_top:
        return _E.ContentCollection(*content)
    collection = _E.Collection(_of_type("ContentCollectionType"), *content)
    return _E.MultimediaContent(_of_type("MultimediaCollectionType"), collection)


def _medium(entry: Entry) -> str | None:
    """None for a collection, which is anything without a file or with parts other than spans."""
    if entry.whole and (medium := _medium(entry.whole)):
        return medium
    record, part = entry.record, entry.first_part
    if not record.files or (part and part.start is None):
        return None
    if (suffix := suffix_of(record.files[0])) in AUDIO_SUFFIXES:
        return "Audio"
    is_timed = part is not None or record.start is not None
    return "Video" if is_timed or suffix in {*VIDEO_SUFFIXES, ".ts"} else "Image"


def _segment(entry: Entry, tag: str, location: list[Element]) -> Element:
    segment = _E(tag, *location, *_description(entry.texts))
    if entry.record.start is not None:
        start, end = milliseconds(entry.record.start, entry.record.end)
        time = _E.MediaTime(_E.MediaTimePoint(mpeg7_time.point(start)))
        if end is not None:
            time.append(_E.MediaDuration(mpeg7_time.duration(end - start)))
        segment.append(time)
    if entry.has_parts:
        segment.append(_E.TemporalDecomposition(gap(), gap="true", overlap="true"))
    return segment


def _location(files: list[str]) -> Element:
    locators = [_E.MediaLocator(_E.MediaUri(uri_of(file))) for file in files]
    if len(locators) == 1:
        return locators[0]
    instances = (_E.MediaInstance(_E.InstanceIdentifier(), locator) for locator in locators)
    return _E.MediaInformation(*map(_E.MediaProfile, instances))


def _description(texts: Texts) -> list[Element]:
    annotation = _annotation(texts)
    creation = _creation(texts)
    is_blank = len(creation) == 1 and not creation[0].text
    information = [] if is_blank else [_E.CreationInformation(creation)]
    return [*information, annotation] if len(annotation) else information


def _annotation(texts: Texts) -> Element:
    annotation = _E.TextAnnotation(*map(_E.FreeTextAnnotation, texts.take("caption")))
    terms = {"Who": "person", "Where": "place"}
    if not all(map(_TIME_POINT.fullmatch, texts.peek("date"))):
        terms["When"] = "date"
    if found := [_E(tag, _E.Name(t)) for tag, name in terms.items() for t in texts.take(name)]:
        annotation.append(_E.StructuredAnnotation(*found))
    if tags := texts.take("tag"):
        annotation.append(_E.KeywordAnnotation(*map(_E.Keyword, tags)))
    return annotation


def _creation(texts: Texts) -> Element:
    creation = _E.Creation(*map(_E.Title, texts.take("title") or [""]))
    for name in texts.take("creator"):
        agent = _E.Agent(_of_type("PersonType"), _E.Name(_E.GivenName(name)))
        creation.append(_E.Creator(_E.Role(href=_AUTHOR), agent))
    creation.extend(_E.CreationCoordinates(_E.Date(_E.TimePoint(d))) for d in texts.take("date"))
    rights = texts.take("rights")
    if settings := [_E.Setting(name=name, value=text) for name, text in texts.rest()]:
        creation.append(_E.CreationTool(_E.Tool(_E.Name(TOOL)), *settings))
    creation.extend(map(_E.CopyrightString, rights))
    return creation


def _of_type(name: str) -> dict[str, str]:
    return {f"{{{XSI}}}type": name}
