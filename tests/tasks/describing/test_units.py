import pytest

from findsight import InputError, NotFoundError
from findsight.catalogue.units import create_unit
from findsight.catalogue.values import Source, set_fields
from tests.support import listed


def parts(library, unit):
    return [part.name for part in library.units.structure(unit).parts]


def test_the_structure_leads_up_down_and_sideways(library, fonds):
    assert parts(library, "Mines") == ["Shaft", "ledger.tif", "shaft 10.jpg"]
    [ledger] = library.search(where="kind:document")
    structure = library.units.structure(ledger)
    assert [unit.name for unit in structure.above] == ["Watkins", "Mines"]
    assert (structure.previous.name, structure.next.name) == ("Shaft", "shaft 10.jpg")
    assert (structure.position, structure.siblings) == (2, 3)
    assert [page.page for page in structure.parts] == [1, 2]
    unfiled = library.units.structure(library.search(where="name:a.jpg")[0])
    assert [(item.kind, item.name) for item in unfiled.above] == [("folder", "camera")]


def test_units_are_renamed_reordered_and_moved_with_their_parts(library, fonds):
    library.units.rename("Towns", "Cities")
    library.units.reorder("Cities", 1)
    assert parts(library, fonds) == ["Cities", "Mines"]
    library.units.move("Shaft", "Cities")
    assert listed(library, "in:Cities NOT has:place") == ["shaft 9.jpg"]


def test_deleting_a_unit_moves_its_files_up(library, fonds):
    with pytest.raises(InputError, match="holds other units"):
        library.units.delete("Mines")
    assert library.units.delete("Mines", with_parts=True) == 2
    assert parts(library, fonds) == ["Towns", "ledger.tif", "shaft 9.jpg", "shaft 10.jpg"]
    library.units.delete(fonds, with_parts=True)
    assert listed(library, "date:2019") == ["shaft 9.jpg"]


def test_what_the_scheme_forbids_is_refused_and_changes_nothing(library, fonds):
    units, before = library.units, library.browse.tree(of="units", depth=9)
    mines = units.get("Mines").id
    for message, attempt in {
        "'series' belongs in 'fonds'.*not at the top": lambda: units.create("A", "series"),
        "has no level 'box'": lambda: units.create("A", "box", parent=fonds),
        "gives every unit a level": lambda: units.create("A", "", parent=fonds),
        "needs a title": lambda: units.create(" ", "fonds"),
        "not in 'item'": lambda: units.move("Towns", "Shaft"),
        "into itself": lambda: units.move(fonds, "Mines"),
        "'Shaft' does not fit": lambda: library.edit(mines, {"level": "item"}),
        "only a unit at the top": lambda: library.edit(mines, {"scheme": "Video"}),
        "Video has no level 'fonds'": lambda: library.edit(fonds.id, {"scheme": "Video"}),
        "is a unit, not a file": lambda: units.file(mines, fonds),
        "not a description unit": lambda: units.file([], library.search()[0]),
    }.items():
        with pytest.raises(InputError, match=message):
            attempt()
    assert library.browse.tree(of="units", depth=9) == before


def test_namesakes_are_told_apart_by_id(library, fonds):
    other = library.units.create("Shaft", "Sub-series", parent="Towns")
    assert other.fields["level"] == "subseries"
    with pytest.raises(InputError, match=f"2 units.*#{other.id}"):
        library.units.get("shaft")


def test_an_imported_level_outside_the_scheme_can_be_worked_with(library, fonds):
    with library._workspace.changing("Imported") as change:
        box = create_unit(change.db, fonds.id)
        set_fields(change.db, box, Source.IMPORT, {"title": ["Box"], "level": ["carton"]})
    library.units.move("Shaft", box)
    library.units.move(box, "Towns")
    assert library.units.rename(box, "Box 1").fields["level"] == "carton"


def test_people_define_schemes_of_their_own(library):
    levels = {"Collection": [], "box": ["collection", "top"], "print": "box"}
    scheme = library.schemes.define("Boxes", levels)
    assert scheme.levels["box"] == ["Collection", "top"]
    top = library.units.create("Gift", "collection", scheme="boxes")
    box = library.units.create("One", "box", parent=top)
    library.units.create("Print", "print", parent=box)
    assert library.units.structure(library.units.move(box, None)).levels == ["print"]
    for message, changed in {
        "'Print' does not fit": levels | {"print": "collection"},
        "'crate', a parent of": levels | {"print": "crate"},
        "leads from 'loop'": levels | {"loop": "loop"},
        "without parents": {},
    }.items():
        with pytest.raises(InputError, match=message):
            library.schemes.define("boxes", changed)
    for name, message in (("Boxes", "in use"), ("isadg", "built in")):
        with pytest.raises(InputError, match=message):
            library.schemes.delete(name)
    for unit in (top, box):
        library.units.delete(unit, with_parts=True)
    library.schemes.delete("Boxes")
    with pytest.raises(NotFoundError, match="there are ISAD"):
        library.schemes.get("Boxes")
