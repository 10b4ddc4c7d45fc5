import pytest

from findsight import InputError
from findsight.interchange.tables import TextFile
from findsight.interchange.topics import read_judgements, read_topics

CLEAN = 'topic,document,relevance\n1,Café.jpg,1\n1,"b, c.jpg",0\n2,007,2\n'
JUDGED = {"1": {"Café.jpg": 1, "b, c.jpg": 0}, "2": {"007": 2}}


def judgements(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_judgements(TextFile.read(content, "j", **options))


def topics(content):
    read = read_topics(TextFile.read(content.encode(), "t"), lambda name, _: name)
    return {id: request.query.text for id, request in read.items()}


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r"),
        "sep=;\r\nMy judgements;;\r\n;;\r\n Query_ID ;File Name;Relevant;Note\r\n"
        "01;Café.jpg;yes\r\n1;b, c.jpg ;no;blurred\r\n;;\r\n2;007;2,0\r\n2;later.jpg;\r\n",
        "qid\tdocno\trel\n1\tCafé.jpg\t1\nqid\tdocno\trel\n1\tb, c.jpg\t0\n2\t007\t2",
        "# TREC\n1 0 Café.jpg 1\n1  Q0\tb, c.jpg 0\n\n2 0 007 2\n",
    ],
    ids=range(8),
)
def test_judgements_read_the_same_however_they_were_saved(content):
    assert judgements(content) == JUDGED


def test_another_encoding_can_be_named():
    content = "topic,file\n1,Пристань.jpg\n".encode("cp1251")
    assert judgements(content, encoding="windows-1251") == {"1": {"Пристань.jpg": 1}}


def test_the_doubt_about_an_encoding_quotes_the_words_that_may_be_misread():
    content = "title\nCafé\nMüller\nZürich\nAntonín Dvořák\n".encode("cp1250")
    assert "which gives “Dvoøák”, “Café”" in TextFile.read(content, "t").doubt
    named = TextFile.read(content, "t", "cp1250")
    assert (named.text.split()[-1], named.doubt) == ("Dvořák", None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "2,b, c.jpg,1\n", "line 5: there are more cells"),
        (CLEAN + '2,"b.jpg,1\n3,c.jpg,1\n', "line 5: the quotation marks"),
        (CLEAN + "2,b.jpg,0.5\n", "line 5: relevance is a whole number"),
        (CLEAN + "2,007,0\n", "line 5: 007 was judged otherwise"),
        ("topic,document,good\n1,a.jpg,0\n", "none headed relevance"),
        ("topic,file,name\n1,a,b\n", "several columns give the document"),
        ("1,a.jpg,1\n", "line 1: expected a header"),
        (b"PK\x03\x04", "save it as CSV"),
        ("", "has no judgements"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        judgements(content)


@pytest.mark.parametrize(
    "content",
    [
        "ID;Query\n51;boats & nets\n52;a dog\n",
        "51\tboats & nets\n52\ta dog\n",
        "<top>\n<num> Number: 51\n<title> Topic: boats\n & nets\n<desc> Description:\nAny.\n"
        "</top>\n<top><num>52</num><title>a dog</title></top>",
        '<topics><topic number="51"><query>boats &amp; nets</query></topic>'
        '<topic number="52"><query>a dog</query></topic></topics>',
    ],
    ids=["table", "tabs", "classic", "xml"],
)
def test_topics_come_in_tables_and_in_the_forms_of_trec(content):
    assert topics(content) == {"51": "boats & nets", "52": "a dog"}
