"""Which element of EAD holds which field."""

import re
from datetime import date, timedelta

from findsight.core.dates import parse_date

SUMMARY = {
    "identifier": "unitid",
    "title": "unittitle",
    "creator": "origination",
    "repository": "repository",
    "extent": "physdesc",
    "material": "materialspec",
    "language": "langmaterial",
    "container": "container",
    "shelf": "physloc",
    "abstract": "abstract",
}
"""In a unit's `did`."""

NOTES = {
    "caption": "scopecontent",
    "history": "bioghist",
    "provenance": "custodhist",
    "acquisition": "acqinfo",
    "appraisal": "appraisal",
    "accruals": "accruals",
    "arrangement": "arrangement",
    "file_plan": "fileplan",
    "access": "accessrestrict",
    "rights": "userestrict",
    "condition": "phystech",
    "finding_aids": "otherfindaid",
    "originals": "originalsloc",
    "copies": "altformavail",
    "relation": "relatedmaterial",
    "separated": "separatedmaterial",
    "bibliography": "bibliography",
    "citation": "prefercite",
    "processing": "processinfo",
    "note": "odd",
}

ACCESS_POINTS = {
    "tag": "subject",
    "person": "persname",
    "organisation": "corpname",
    "place": "geogname",
    "type": "genreform",
}

LEVELS = {"class", "collection", "file", "fonds", "item", "recordgrp", "series"}
LEVELS |= {"subfonds", "subgrp", "subseries"}

OWN_FIELD = "findsight-field"  # the type of an `odd` whose head is the field's name
WRAPPER = "findsight-selection"  # marks an `archdesc` that only holds unrelated units together
INTERNAL_NOTE = "internal_note"  # any note that is not for the public

_WHOLE_YEARS = re.compile(r"(\d{4})-01-01/(\d{4})-12-31")


def normal(text: str) -> str | None:
    """A date in the ISO form of the attribute `normal`, which has no times."""
    if not (span := parse_date(text)) or span.years.stop > 3000:
        return None
    first, last = (date.fromordinal(second // 86_400) for second in (span.start, span.end - 1))
    ends = [first.isoformat(), last.isoformat()]
    if years := _WHOLE_YEARS.fullmatch("/".join(ends)):
        ends = list(years.groups())
    elif first.day == (last + timedelta(1)).day == 1:
        ends = [end[:7] for end in ends]
    return "/".join(dict.fromkeys(ends))
