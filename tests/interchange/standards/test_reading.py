"""Documents as other systems write them."""

import pytest

from findsight.core.errors import InputError, LimitError
from findsight.interchange.standards import didl, dublin_core, ead, json_lines, mpeg7

DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:t="http://purl.org/dc/terms/"'


@pytest.fixture
def read(tmp_path):
    def read(format, text, encoding="utf-8"):
        (path := tmp_path / "given.xml").write_bytes(text.encode(encoding))
        return list(format.read(path))

    return read


def titled(title, doctype=""):
    return f"{doctype}<ead><archdesc><did><unittitle>{title}</unittitle></did></archdesc></ead>"


def reply(content):
    return f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{content}</OAI-PMH>'.encode()


def test_ead_2002_with_a_doctype_entities_and_mixed_content(read):
    [fonds] = read(
        ead,
        """
        <?xml version="1.0" encoding="ISO-8859-1"?>
        <!DOCTYPE ead PUBLIC "+//ISBN 1-931666-00-8//DTD ead.dtd//EN" "ead.dtd" [
          <!ENTITY % notations SYSTEM "eadnotat.ent"> %notations;
          <!ENTITY us "<corpname>Stadtarchiv Köln</corpname>">
        ]>
        <ead><eadheader><eadid>k1</eadid></eadheader><archdesc level="fonds">
          <did><repository>&us;</repository>
            <unittitle>Caf&eacute; <emph>Central</emph>,
              papers</unittitle>
            <unitdate normal="1900/1906">early century</unitdate>
            <unitdate type="bulk" normal="1903">1903</unitdate></did>
          <descgrp><scopecontent><head>Scope</head><p>One<lb/>two</p>
            <list><item>a</item> <item>b</item></list></scopecontent></descgrp>
          <acqinfo audience="internal"><p>Paid 500</p></acqinfo>
          <controlaccess><controlaccess><subject>Mines</subject></controlaccess></controlaccess>
          <dsc><c01 level="otherlevel" otherlevel="box" id="r1">
            <did><container type="box">1</container><unitdate>1901.</unitdate></did>
            <dao href="scans/a%201.jpg"/>
            <c02><did><unitid>007</unitid></did><daogrp>
              <daoloc role="thumbnail" href="t.jpg"/><daoloc href="b.jpg"/></daogrp></c02>
          </c01></dsc></archdesc></ead>""",
        "latin-1",
    )
    assert fonds.fields == {
        "repository": ["Stadtarchiv Köln"],
        "title": ["Café Central, papers"],
        "date": ["1900/1906"],
        "date_note": ["early century", "bulk 1903"],
        "caption": ["One\ntwo\n\na\nb"],
        "internal_note": ["Paid 500"],
        "tag": ["Mines"],
        "level": ["fonds"],
    }
    [box] = fonds.parts
    assert box.fields == {"container": ["Box 1"], "date": ["1901"], "level": ["box"]}
    assert (box.key, box.files) == ("k1#r1", ["scans/a 1.jpg"])
    assert (box.parts[0].fields, box.parts[0].files) == ({"identifier": ["007"]}, ["b.jpg"])


def test_ead3_with_structured_names_dates_and_extents(read):
    [fonds] = read(
        ead,
        """<ead xmlns="http://ead3.archivists.org/schema/"><archdesc level="fonds"><did>
          <origination><persname><part>Watkins</part> <part>Carleton</part></persname></origination>
          <unitdatestructured><daterange><fromdate standarddate="1890">then</fromdate>
            <todate>1895</todate></daterange></unitdatestructured>
          <physdescstructured><quantity>3</quantity><unittype>boxes</unittype></physdescstructured>
          <daoset><dao href="a.jpg"/><dao href="b.jpg"/></daoset></did></archdesc></ead>""",
        "utf-16",
    )
    assert fonds.files == ["a.jpg", "b.jpg"]
    assert fonds.fields == {
        "creator": ["Watkins, Carleton"],
        "extent": ["3 boxes"],
        "date": ["1890/1895"],
        "level": ["fonds"],
    }


def test_no_other_file_is_ever_loaded(read, tmp_path):
    (tmp_path / "secret.txt").write_text("hidden")
    (tmp_path / "secret.dtd").write_text('<!ENTITY x "hidden">')
    text, dtd = ((tmp_path / f"secret.{suffix}").as_uri() for suffix in ("txt", "dtd"))
    for doctype, cause in [
        (f'[<!ENTITY x SYSTEM "{text}">]', "external entity, which is never loaded"),
        (f'SYSTEM "{dtd}"', "'x' not defined"),
        (f'[<!ENTITY % p SYSTEM "{dtd}"> %p;]', "'x' not defined"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(ead, titled("&x;", f"<!DOCTYPE ead {doctype}>"))


def test_entity_bombs_and_bottomless_nesting_are_refused(read):
    tenfold = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    for text in [
        titled("&e10;", f'<!DOCTYPE ead [<!ENTITY e0 "ha">{tenfold}]>'),
        titled("&e;" * 20_000, f'<!DOCTYPE ead [<!ENTITY e "{"ha" * 20_000}">]>'),
        "<ead>" + "<c>" * 5000,
    ]:
        with pytest.raises(LimitError):
            read(ead, text)


@pytest.mark.parametrize(
    ("format", "text", "cause"),
    [
        (ead, "<ead>\n<archdesc></ead>", "line 2: this is not well-formed XML"),
        (ead, " \n", "is empty"),
        (ead, "<ead/>", "no <archdesc>"),
        (mpeg7, "<Mpeg7/>", "describes no picture"),
        (dublin_core, "<html><p>Hello</p></html>", "no Dublin Core records"),
        (dublin_core, reply("<Identify/>").decode(), "answers Identify"),
        (json_lines, '{"title": "a"}\n{"title": }', "line 2: this is not JSON"),
        (json_lines, '[\n{"title": "a"},', "ends before its list does"),
        (json_lines, "[1, 2]", "item 1: expected an object"),
    ],
)
def test_a_faulty_file_gets_a_message_with_the_cause(read, format, text, cause):
    with pytest.raises(InputError, match=cause):
        read(format, text)


def test_a_reply_of_oai_pmh_gives_records_deletions_and_the_token():
    found = dublin_core.parse_reply(
        reply(
            f"""<ListRecords><record><header><identifier>oai:1</identifier></header>
            <metadata><dc {DC}><dc:date>1891</dc:date><dc:date>1891</dc:date></dc></metadata>
            <about><dc {DC}><dc:rights>Of the record</dc:rights></dc></about></record>
            <record><header status="deleted"><identifier>oai:2</identifier></header></record>
            <resumptionToken completeListSize="9"> next </resumptionToken></ListRecords>"""
        ),
        "repository",
    )
    assert [(r.key, r.fields, r.deleted) for r in found.records] == [
        ("oai:1", {"date": ["1891"]}, False),
        ("oai:2", {}, True),
    ]
    assert (found.token, found.total) == ("next", 9)
    assert not dublin_core.parse_reply(reply('<error code="noRecordsMatch"/>'), "it").records
    with pytest.raises(dublin_core.OaiError, match="badResumptionToken expired"):
        dublin_core.parse_reply(reply('<error code="badResumptionToken">expired</error>'), "it")


def test_qualified_dublin_core_in_any_list(read):
    first, second = read(
        dublin_core,
        f"""<list {DC}><entry><t:created>1891</t:created><t:isPartOf>PG 89</t:isPartOf>
            <filename>a.jpg</filename><mine>Anaconda</mine></entry>
          <entry><dc:subject><Bag><li>ore</li><li>men</li></Bag></dc:subject></entry></list>""",
    )
    assert first.fields == {"date": ["1891"], "is_part_of": ["PG 89"], "mine": ["Anaconda"]}
    assert (first.files, second.fields) == (["a.jpg"], {"tag": ["ore", "men"]})


def test_mpeg7_of_a_photo_and_of_a_video_with_segments(read):
    photo, video = read(
        mpeg7,
        """<Mpeg7 xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><Description>
        <MultimediaContent><Image><MediaInformation>
          <MediaProfile><MediaUri>tn.jpg</MediaUri></MediaProfile>
          <MediaProfile master="true"><MediaUri>file:/C:/My%20Files/a.jpg</MediaUri></MediaProfile>
          </MediaInformation>
          <CreationInformation><Creation><Title>Creation information</Title></Creation>
          </CreationInformation>
          <Semantic><SemanticBase xsi:type="SemanticPlaceType"><Label><Name>Graz</Name></Label>
          </SemanticBase></Semantic></Image></MultimediaContent>
        <MultimediaContent><Video><MediaLocator><MediaUri>file:t/a.mp4</MediaUri></MediaLocator>
          <TemporalDecomposition><VideoSegment><MediaTime>
            <MediaRelTimePoint>T01:07:35,5F25</MediaRelTimePoint>
            <MediaDuration>PT02S61N1000F</MediaDuration></MediaTime>
            <TemporalDecomposition><VideoSegment><MediaTime>
              <MediaRelIncrTimePoint mediaTimeUnit="PT1N25F">25</MediaRelIncrTimePoint></MediaTime>
            </VideoSegment></TemporalDecomposition>
          </VideoSegment></TemporalDecomposition></Video></MultimediaContent>
        </Description></Mpeg7>""",
    )
    assert (photo.files, photo.fields) == (["C:/My Files/a.jpg"], {"place": ["Graz"]})
    [scene] = video.parts
    assert (scene.files, scene.start, scene.end) == (["t/a.mp4"], 4055.2, 4057.261)
    assert scene.parts[0].start == 4056.2


def test_didl_with_a_described_container(read):
    [container] = read(
        didl,
        f"""<DIDL xmlns="urn:mpeg:mpeg21:2002:02-DIDL-NS" {DC}><Container>
          <Descriptor><Statement><dc:title>News</dc:title></Statement></Descriptor>
          <Item><Descriptor><Statement mimeType="text/plain">A flood</Statement></Descriptor>
            <Component><Resource ref="flood.mp4"/></Component></Item></Container></DIDL>""",
    )
    assert container.fields == {"title": ["News"]}
    assert [(i.fields, i.files) for i in container.parts] == [
        ({"caption": ["A flood"]}, ["flood.mp4"])
    ]


@pytest.mark.parametrize("layout", ["{}\n", "[{}]", "[\n{}\n]", "\ufeff[\n\n {}]\r\n"])
def test_plain_json_in_any_layout(read, layout):
    [record] = read(json_lines, layout.format('{"Filename": "a.jpg", "Tags": ["x"], "n": null}'))
    assert (record.files, record.fields) == (["a.jpg"], {"tag": ["x"]})
