import pytest

from findsight import FilterError, InputError, NotFoundError
from tests.tasks.commenting.finding import by_words, ids
from tests.tasks.commenting.thesaurus import THESAURUS

XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE rdf:RDF [ {} ]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
         xmlns:skos="http://www.w3.org/2004/02/skos/core#">
  <skos:Concept rdf:about="#a"><skos:prefLabel>Café &x;</skos:prefLabel></skos:Concept>
</rdf:RDF>"""


@pytest.fixture
def tagged(bare):
    """The tags are older than the vocabulary, as those from files are."""
    for item, tags in enumerate([["Golden retrievers", "hounds"], ["Hunde"], ["hot dogs"]], 1):
        bare.edit(item, {"tag": tags})
    assert bare.vocabulary.import_skos(THESAURUS.encode()).added == 4
    return bare


def counts(library, term=None, **options):
    return {term.name: term.count for term in library.vocabulary.narrower(term, **options).terms}


def test_a_term_finds_its_synonyms_and_narrower_terms(tagged):
    assert ids(tagged, "tag:tiere") == ids(tagged, "pets") == ids(tagged, "term:doggs") == [1, 2]
    assert (ids(tagged, "tag:dogs"), ids(tagged, "tag:=hunde")) == ([1, 2, 3], [2])
    assert by_words(tagged, "animals") == [1, 2]
    assert counts(tagged) == {"Animals": 2, "Pets": 2}
    assert counts(tagged, "dogs", where="id:2", used=True) == {}
    assert ids(tagged, tagged.vocabulary.get("golden retrievers").where) == [1]
    tagged.vocabulary.add("Cats", synonyms="house tigers")
    tagged.edit(4, {"tag": "Cats"})
    assert (by_words(tagged, "house tigers"), by_words(tagged, "tigers")) == ([4], [])
    with pytest.raises(FilterError, match="did you mean Animals"):
        ids(tagged, "term:animols")


def test_typing_stores_the_preferred_term_and_a_closed_vocabulary_refuses_others(tagged):
    vocabulary = tagged.vocabulary
    assert tagged.edit(4, {"tag": ["HOUNDS", "doggs", "hovel"]}).fields["tag"] == ["Dogs", "hovel"]
    suggested = [(tag.name, tag.synonym) for tag in vocabulary.suggest("ho")]
    assert suggested == [("Dogs", "hounds"), ("hot dogs", None), ("hovel", None)]
    assert [tag.broader for tag in vocabulary.suggest("retr")] == [["Dogs"]]
    assert [tag.synonym for tag in vocabulary.suggest("dogg")] == [None]

    vocabulary.set_closed(True)
    assert [tag.name for tag in vocabulary.suggest("ho")] == ["Dogs"]
    with pytest.raises(InputError, match="not in the vocabulary; did you mean Pets"):
        tagged.edit(5, {"tag": "Petz"})
    assert tagged.edit(4, {"tag": ["hovel", "tiere"]}).fields["tag"] == ["hovel", "Animals"]
    vocabulary.add("Wolves", synonyms="hounds")
    with pytest.raises(InputError, match="could mean Dogs or Wolves"):
        tagged.edit(5, {"tag": "hounds"})


def test_terms_are_renamed_moved_and_removed(tagged):
    vocabulary = tagged.vocabulary
    assert vocabulary.rename("Golden retrievers", "Goldens").synonyms == ["Golden retrievers"]
    assert tagged.item(1).fields["tag"] == ["Goldens", "hounds"]
    with pytest.raises(InputError, match="already a term"):
        vocabulary.add("goldens")
    with pytest.raises(InputError, match="below itself"):
        vocabulary.move("Animals", "Goldens")
    vocabulary.move("Pets", "Animals")
    vocabulary.remove("Dogs")
    assert counts(tagged, "Animals") == {"Goldens": 1, "Pets": 1}
    with pytest.raises(NotFoundError):
        vocabulary.get("Hunde")
    tagged.history.undo()
    assert counts(tagged, "Hunde") == {"Goldens": 1}


def test_importing_again_follows_the_thesaurus_but_keeps_peoples_changes(tagged):
    vocabulary = tagged.vocabulary
    assert vocabulary.import_skos(THESAURUS.encode()).unchanged == 4
    vocabulary.rename("Pets", "Companions")
    own = vocabulary.add("Cats", synonyms="moggies")
    newer = THESAURUS.replace("Golden retrievers", "Goldens") + ':c skos:prefLabel "Cats" .'
    report = vocabulary.import_skos(newer.encode())
    assert (report.added, report.updated, report.kept) == (0, 2, 1)
    assert vocabulary.get("moggies").id == vocabulary.get("http://example.org/c").id == own.id
    assert ids(tagged, "term:Goldens") == [1]
    assert vocabulary.import_skos(newer.encode()).updated == 0


def test_cycles_and_links_to_nowhere_are_reported(bare):
    loops = THESAURUS + ":pets skos:broader :golden, :pets, :elsewhere ."
    report = bare.vocabulary.import_skos(loops.encode(), language="de")
    assert sorted(link.split(": ")[-1] for link in report.dropped_links) == [
        *["it closes a cycle"] * 2,
        "no such concept",
    ]
    assert "Hunde" in counts(bare, "Tiere")
    assert bare.vocabulary.import_skos(loops.encode(), language="de").unchanged == 4


def test_what_terms_have_no_place_for_is_reported(bare):
    more = """
        :pets skos:related :golden ; skos:exactMatch <urn:a>, <urn:b> ; skos:inScheme :all ;
            skos:scopeNote "Kept at home"@en, "Im Haus"@de .
        :nameless a skos:Concept .
    """
    assert bare.vocabulary.import_skos((THESAURUS + more).encode()).not_kept == {
        "exactMatch": 2,
        "related": 1,
        "further notes": 1,
        "concepts without a label": 1,
    }
    assert bare.vocabulary.import_skos(b"".join(bare.vocabulary.skos())).not_kept == {}


@pytest.mark.parametrize("name", ["tags.ttl", "tags.rdf"])
def test_an_export_is_read_back_whole(tagged, library, tmp_path, name):
    tagged.vocabulary.add('R&D "東京"', broader="Pets", synonyms=["a\\b"])
    library.vocabulary.import_skos(tagged.vocabulary.export_skos(tmp_path / name))
    assert sorted(library.vocabulary.skos()) == sorted(tagged.vocabulary.skos())
    assert library.vocabulary.get("Dogs").note == 'Tame & "true" <ones>'


def test_a_file_that_cannot_be_read_names_the_cause_and_loads_nothing(library, tmp_path):
    (outside := tmp_path / "outside.txt").write_text("private")
    for content, cause in [
        (XML.format(f'<!ENTITY x SYSTEM "{outside.as_uri()}">'), "outside the file"),
        (XML.format('<!ENTITY y "a"><!ENTITY x "&y;&y;">'), "nested"),
        (XML.format(""), r"not well-formed XML \(line 5"),
        (THESAURUS + "oops", "not valid"),
        ('{"@context": "context.json"}', "JSON-LD"),
        ("", "no SKOS concept"),
    ]:
        with pytest.raises(InputError, match=cause):
            library.vocabulary.import_skos(content.encode("latin-1"))
    library.vocabulary.import_skos(XML.format('<!ENTITY x "noir">').encode("latin-1"))
    assert counts(library) == {"Café noir": 0}
