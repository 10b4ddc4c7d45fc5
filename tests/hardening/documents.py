"""Valid documents to mutate, in the formats and dialects that Findsight does not write itself."""

import json

_DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
_CANVAS = {
    "@id": "urn:canvas:1",
    "@type": "sc:Canvas",
    "label": [{"@value": "Front", "@language": "en"}],
    "width": 80,
    "images": [
        {"resource": {"@id": "urn:x/a.jpg", "@type": "dctypes:Image", "service": {"@id": "urn:x"}}}
    ],
}

CATALOGUES = {
    "table.csv": """Plates of 1891
File name;Title;Date;Keywords;Latitude;Longitude;Rating;Level;Identifier
a.jpg;"Harbour; at dusk";24/03/1891;boats|coast;47,5;7,5;3;item;MS-1
box/c.jpg;Mine;c. 1900;;;;;item;MS-2
lost.jpg;Lost;n.d.;;;;;;MS-3
""",
    "plain.json": json.dumps([{"file": "a.jpg", "title": "Harbour", "tags": ["a"], "rating": 2}]),
    "timed.jsonl": """{"line": 1, "key": "k", "files": ["a.jpg"], "fields": {"title": "Reel"}}
{"line": 2, "parent": 1, "files": ["a.jpg"], "start": 1, "end": 2.5, "fields": {"date": "1891"}}
""",
    "oai.xml": f"""<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>
<record><header><identifier>oai:x:1</identifier></header><metadata><dc {_DC}>
<dc:title>Harbour</dc:title><dc:date>1891</dc:date><dc:identifier>a.jpg</dc:identifier>
</dc></metadata></record>
<record><header status="deleted"><identifier>oai:x:2</identifier></header></record>
<resumptionToken completeListSize="2">next</resumptionToken></ListRecords></OAI-PMH>""",
    "ead3.xml": """<ead><control><recordid>aid</recordid></control><archdesc level="fonds">
<did><unittitle>Papers</unittitle><unitdate normal="1890/1899" type="bulk">1890s</unitdate>
<unitdatestructured><daterange><fromdate standarddate="1880"/><todate>1900</todate></daterange>
</unitdatestructured><langmaterial><language langcode="en"/></langmaterial></did>
<scopecontent><head>Scope</head><p>One<lb/>two</p><list><item>three</item></list></scopecontent>
<dsc><c01 id="c1" level="otherlevel" otherlevel="box"><did><container type="box">1</container>
<unitdate normal="18910324">March</unitdate><dao href="a.jpg"/></did></c01></dsc>
</archdesc></ead>""",
    "a.jpg.mp7.xml": """<Mpeg7><Description><MultimediaContent><Video>
<MediaLocator><MediaUri>file:///a.jpg</MediaUri></MediaLocator><TemporalDecomposition>
<VideoSegment><TextAnnotation><FreeTextAnnotation>Boats</FreeTextAnnotation></TextAnnotation>
<MediaTime><MediaRelTimePoint>T00:00:01:12F25</MediaRelTimePoint>
<MediaIncrDuration mediaTimeUnit="PT1N25F">50</MediaIncrDuration></MediaTime></VideoSegment>
</TemporalDecomposition></Video></MultimediaContent></Description></Mpeg7>""",
    "a.jpg.xmp": f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description {_DC} xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="3"
 xmlns:exif="http://ns.adobe.com/exif/1.0/" exif:GPSLatitude="47,30.5N" exif:FNumber="28/10"
 exif:GPSLongitude="7,30,5E" exif:GPSAltitude="300/1" exif:ExposureTime="1/250"
 exif:DateTimeOriginal="2019-05-21T10:45:52+02:00">
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">Harbour</rdf:li></rdf:Alt></dc:title>
<dc:subject><rdf:Bag><rdf:li>boats</rdf:li></rdf:Bag></dc:subject>
</rdf:Description></rdf:RDF></x:xmpmeta>""",
    "iiif2.json": json.dumps(
        {
            "@context": "http://iiif.io/api/presentation/2/context.json",
            "@id": "urn:manifest",
            "@type": "sc:Manifest",
            "label": "<b>Album</b>",
            "navDate": "1891-01-01T00:00:00Z",
            "metadata": [{"label": "Date", "value": ["1891"]}],
            "sequences": [{"canvases": [_CANVAS, _CANVAS | {"@id": "urn:canvas:2"}]}],
            "structures": [
                {"@id": "urn:r1", "@type": "sc:Range", "label": "All", "ranges": ["urn:r2"]},
                {"@id": "urn:r2", "@type": "sc:Range", "canvases": ["urn:canvas:1#xywh=0,0,1,1"]},
            ],
        }
    ),
}

THESAURUS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:a> a skos:Concept ; skos:prefLabel "Vehicles"@en , "Fahrzeuge"@de ; skos:narrower <urn:b> .
<urn:b> skos:prefLabel "Boats" ; skos:altLabel "Ships" ; skos:scopeNote "On water" .
_:c skos:prefLabel "Ferries" ; skos:broader <urn:b> , <urn:a> .
"""

TRACK = """<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>
<trkpt lat="47.5" lon="7.5"><ele>300</ele><time>2020-01-01T09:59:00Z</time></trkpt>
<trkpt lat="47.6" lon="7.6"><time>2020-01-01T11:03:00.5+01:00</time><sat>4</sat></trkpt>
</trkseg></trk><wpt lat="1" lon="2"><link href="x"/><extensions><a/></extensions></wpt></gpx>"""

SUBTITLES = [
    "1\n00:00:01,000 --> 00:00:02,500\n<i>Où</i> &amp; when\n\n2\n00:03,0 --> 00:04,0\nThere\n",
    "WEBVTT\n\nNOTE one\n\nname\n00:01.000 --> 00:02.000 line:0\n<v Ada>Here<00:01.500> now\n",
    "[Script Info]\nDialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\i1}Here\\Nnow\n",
]

TOPICS = [
    "<top>\n<num> Number: 1\n<example> a.jpg\n<where> date:2020 &amp; x\n</top>\n",
    'topic,example,colour,where,box\n1,a.jpg,,has:date,\n2,,navy,"kind:picture",\n',
]
JUDGEMENTS = [
    "1 0 a.jpg 1\n1 0 id:3 0\n2 0 box/c.jpg 2\n",
    "topic;file;relevant\n1;b.jpg#page=1;yes\n",
]

FILTERS = [
    'title:"old harbour" AND NOT (tag:work OR name:dsc*) -folder:=2019',
    'date:1890..1895 date:"c. 1900" OR date:>=2019-05-21T10 mentioned_date:..1900',
    "size:>5MB exposure:<1/250 width:..800 rating:=4 id:3..5 has:gps kind:picture",
    "path:box/c in:box in:#3 OR album:#4 OR album:Best OR term:#1 OR term:Boats",
    "near:47.56,7.59,500m OR within:47,7,48,8 OR along:47.5,7.6;47.4,8.5;2km",
]
