import pytest

from findsight import InputError
from findsight.core.errors import SignInError, ThrottledError
from findsight.server.addresses import Addresses
from findsight.tasks.accounts import credentials
from findsight.tasks.accounts.throttle import WINDOW_SECONDS, Throttle
from tests.fronts import client_of, printed
from tests.support import bytes_below
from tests.tasks.accounts.planting import PASSWORD

ADA = {"name": "Ada", "password": PASSWORD}


@pytest.fixture
def ada(library):
    return library.accounts.add("Ada", PASSWORD, role="archivist")


def role_at(http, **options):
    return http.get("/api/session", **options).json()["account"]["role"]


def test_there_is_always_an_archivist(library):
    accounts = library.accounts
    with pytest.raises(InputError, match="first account must be an archivist"):
        accounts.add("Ben", PASSWORD)
    with pytest.raises(InputError, match="at least 8"):
        accounts.add("Ada", "short", role="archivist")
    accounts.add("Ada", PASSWORD, role="archivist")
    with pytest.raises(InputError, match="already an account"):
        accounts.add("ADA", PASSWORD)
    for leave in (accounts.remove, lambda name: accounts.change(name, role="editor")):
        with pytest.raises(InputError, match="last archivist"):
            leave("ada")
    accounts.add("Ben", None, role="archivist")
    accounts.remove("Ada")
    assert [account.name for account in accounts.list()] == ["Ben"]
    with pytest.raises(SignInError):
        accounts.sign_in("Ben", "of no account")


def test_the_first_account_applies_at_once_and_a_session_is_a_safe_cookie(library):
    http = client_of(library)
    assert http.get("/api/skipped").status_code == 200
    assert http.get("/api/skipped", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 403
    library.accounts.add("Ada", PASSWORD, role="archivist")
    assert http.get("/api/skipped").status_code == 401
    cookie = http.post("/api/session", json=ADA).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=strict" in cookie
    reply = http.get("/api/skipped")
    assert (reply.status_code, reply.headers["cache-control"]) == (200, "no-store")
    [secret] = http.cookies.values()
    stored = bytes_below(library.path)
    assert secret.encode() not in stored
    assert PASSWORD.encode() not in stored
    http.delete("/api/session")
    assert role_at(http, headers={"Cookie": cookie.split(";")[0]}) == "guest"


def test_sessions_end_with_time_or_a_new_password_and_tokens_when_revoked(
    library, ada, monkeypatch
):
    accounts = library.accounts
    token, session = accounts.create_token(ada, "script"), accounts.sign_in("ada", PASSWORD)
    assert token.secret.encode() not in bytes_below(library.path)
    assert [listed.secret for listed in accounts.tokens()] == [None]
    accounts.change(ada, password="caf\u00e9 au lait")
    assert (accounts.identify(session).role, accounts.identify(token.secret)) == ("guest", ada)
    monkeypatch.setattr(credentials, "SESSION_SECONDS", -1)
    assert accounts.identify(accounts.sign_in("Ada", "cafe\u0301 au lait")).role == "guest"

    http = client_of(library)
    ben = accounts.create_token(accounts.add("Ben", None), "his")
    as_ben, as_ada = ({"Authorization": f"Bearer {one.secret}"} for one in (ben, token))
    assert http.delete(f"/api/tokens/{token.id}", headers=as_ben).status_code == 404
    forged = http.post("/api/tokens", json={"label": "x", "account": "Ada"}, headers=as_ben)
    assert forged.status_code == 403
    assert http.delete(f"/api/tokens/{ben.id}", headers=as_ada).status_code == 204
    assert http.get("/api/status", headers=as_ben).status_code == 401


def test_wrong_passwords_are_throttled(library, ada):
    http = client_of(library)
    wrong = [http.post("/api/session", json=ADA | {"password": "guess"}) for _ in range(5)]
    assert {reply.status_code for reply in wrong} == {401}
    assert http.post("/api/session", json=ADA | {"name": "Bob"}).json() == wrong[0].json()
    refused = http.post("/api/session", json=ADA)
    assert refused.status_code == 429
    assert 0 < int(refused.headers["retry-after"]) <= WINDOW_SECONDS
    assert library.accounts.sign_in("Ada", PASSWORD, address="elsewhere")


def test_the_throttle_counts_attempts_under_way_and_forgets_old_ones():
    now = 0
    throttle = Throttle(lambda: now)
    under_way = [throttle.attempt("ada", "here") for _ in range(5)]
    for attempt in under_way:
        attempt.__enter__()
    with pytest.raises(ThrottledError, match="15 min"), throttle.attempt("ada", "here"):
        pass
    now = WINDOW_SECONDS
    with throttle.attempt("ada", "here"):
        pass


def test_behind_an_https_proxy(library, ada):
    addresses = Addresses.of("127.0.0.1", ["https://Archive.example:443/"])
    origin = {"Origin": "https://archive.example"}
    for host in ("archive.example", "127.0.0.1:8642"):  # proxies pass on either
        http = client_of(library, addresses, f"http://{host}")
        assert "Secure" in http.post("/api/session", json=ADA, headers=origin).headers["set-cookie"]
        for headers in ({"Origin": "https://other.example"}, {"Host": "other.example"}):
            assert http.post("/api/session", json=ADA, headers=headers).status_code == 403
    with pytest.raises(InputError, match="not an address like"):
        Addresses.of("127.0.0.1", ["archive.example/pictures"])


def test_on_every_interface_it_answers_to_numbers_but_not_to_foreign_names():
    addresses = Addresses.of("0.0.0.0", [])
    hosts = ["192.0.2.7:8642", "[2001:db8::1]:8642", "localhost", "other.example:8642"]
    assert [addresses.answers_to(host) for host in hosts] == [True, True, True, False]
    assert not Addresses().answers_to(hosts[0])
    assert [Addresses.of(h, []).is_public for h in ("::1", "localhost", "::")] == [0, 0, 1]


def command(library, *words, typed=None):
    return printed(library, *words, "--json", typed=typed)


@pytest.mark.parametrize("option", ["--host=0.0.0.0", "--url=https://archive.example"])
def test_serving_others_needs_an_archivist(library, option, monkeypatch):
    monkeypatch.setattr("socket.create_server", None)  # so that no fault can open a port
    with pytest.raises(InputError, match="needs an archivist"):
        command(library, "serve", option)


def test_the_commands(library):
    assert (
        command(library, "accounts", "add", "Ada", typed=f"{PASSWORD}\r\n")["role"] == "archivist"
    )
    assert library.accounts.sign_in("Ada", PASSWORD)
    command(library, "accounts", "add", "Ben", "--no-password")
    assert command(library, "accounts", "role", "Ben", "--role", "guest")["role"] == "guest"
    token = command(library, "tokens", "create", "Ben", "nightly", "export")
    assert library.accounts.identify(token["secret"]).name == "Ben"
    assert command(library, "tokens", "revoke", token["id"]) == []
    library.albums.create("Donors")
    command(library, "access", "restrict", "donors", "--to", "Ben")
    command(library, "access", "publish", "Donors")
    command(library, "access", "fields", "title,date")
    rules = command(library, "access", "watermark", "City Archive")
    assert (rules["restricted"][0]["accounts"], rules["fields"]) == (["Ben"], ["date", "title"])
    assert [album.name for album in library.seen_by("Ben").albums.list()] == ["Donors"]
    assert library.seen_by(None).albums.list() == []
