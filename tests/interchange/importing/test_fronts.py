from tests.fronts import client_of, invoke, printed
from tests.interchange.importing.looking import fields_of


def test_the_command_and_http_try_import_and_correct(archive, table):
    path = table("file,Taken on,notes", "a.jpg,01/02/1891,x", "0042,1891,", "lost.jpg,1892,")
    words = "import", path, "--map", "Taken on=date"
    tried = invoke(archive, *words, "--dry-run")
    assert "Records: 3. Files: 2. Units: 1." in tried.stdout
    assert "row 2: “01/02/1891” may be 1891-01-02 or 1891-02-01" in tried.stderr
    assert printed(archive, *words, "--month-first", "--json")["added"] == 3

    http = client_of(archive)

    def send(content, **query):
        headers = {"Content-Type": "application/octet-stream"}
        return http.post("/api/import", content=content, params=query, headers=headers)

    choices = {"map": ["Taken on=date", "notes="], "day_first": True}
    reply = send(path.read_bytes(), file_name="../catalogue.csv", **choices).json()
    assert (reply["report"]["updated"], reply["totals"]["unmatched"]) == (1, 1)
    own = fields_of(archive, "a.jpg")
    assert (own["date"], "notes" in own) == ("1891-02-01", False)
    assert send(str(path).encode(), file_name=str(path)).status_code == 400
