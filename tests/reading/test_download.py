"""URLs, against a server on loopback."""

import base64
import gzip
import ssl
import sys
import threading
import time
import tracemalloc
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from gbe_excel.errors import InputError
from gbe_excel.options import Options, is_url
from gbe_excel.reading import read
from gbe_excel.reading.sources import download, links
from gbe_excel.reading.sources.limits import Limits
from tests.reading.files import RATINGS, csv_text, everything_passed_on, ratings_of, wide

CONTENT = csv_text(wide()).encode()
BOMB = gzip.compress(bytes(10**6)) * 200
SPELLED_NAME = "attachment; filename=\"Cin.csv\"; filename*=UTF-8''Cin%C3%A9%20club.csv"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        route = self.path.split("?")[0].split("/")[1]
        is_signed_in = (
            self.headers.get("Authorization") == f"Basic {base64.b64encode(b'ann:secret').decode()}"
        )
        here = f"127.0.0.1:{self.server.server_port}"
        status, headers, body = {
            "moved": (302, {"Location": "/files/new.csv"}, b""),
            "loop": (302, {"Location": "/loop"}, b""),
            "to-ftp": (302, {"Location": f"ftp://{here}/ratings.csv"}, b""),
            "to-file": (302, {"Location": "file:///ratings.csv"}, b""),
            "to-private": (302, {"Location": "/private"}, b""),
            "named": (200, {"Content-Disposition": 'attachment; filename="../..\\a:b?.csv"'}, CONTENT),
            "private": (200, {}, CONTENT) if is_signed_in else (401, {}, b""),
            "spelled": (200, {"Content-Disposition": SPELLED_NAME}, CONTENT),
            "share": (302, {"Location": "/guests", "Set-Cookie": "guest=1; Path=/"}, b""),
            "guests": (200, {}, CONTENT) if self.headers["Cookie"] == "guest=1" else (403, {}, b""),
            "to-guests": (302, {"Location": "/guests"}, b""),
            "endless-redirect": (302, {"Location": "/files/new.csv"}, b""),
            "short": (302, {"Location": "/viewer"}, b""),
            "viewer": (200, {}, b"<html>"),
            "packed": (200, {"Content-Encoding": "gzip"}, gzip.compress(CONTENT)),
            "badly-packed": (200, {"Content-Encoding": "gzip"}, CONTENT),
            "bomb": (200, {"Content-Encoding": "gzip"}, BOMB),
            "nested-bomb": (200, {"Content-Encoding": "gzip, gzip"}, gzip.compress(BOMB)),
            "absent": (404, {}, b""),
            "page": (200, {}, b"<!doctype html><title>Sign in</title>"),
            "cut": (200, {"Content-Length": "9999"}, CONTENT),
            "cut-chunks": (200, {"Transfer-Encoding": "chunked"}, b"3\r\na,b\r\n"),
            "huge": (200, {"Content-Length": str(10**12)}, CONTENT),
        }.get(route, (200, {}, CONTENT))
        time.sleep(0.5 if route == "silent" else 0)
        with suppress(OSError):
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)
            while route.startswith("endless"):
                self.wfile.write(CONTENT * 1000)
            while route == "trickle":
                self.wfile.write(b"x")
                time.sleep(0.02)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture(scope="module", autouse=True)
def host():
    with serving() as host, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        yield host


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("files/My%20ratings.csv?token=secret#secret", "My ratings.csv"),
        ("files/Amélie night.csv", "Amélie night.csv"),
        ("files/..%2F..%5Ca%3Ab.csv", "a_b.csv"),
        ("files/CON.csv", "_CON.csv"),
        ("named", "a_b_.csv"),
        ("moved", "moved"),
        ("spelled", "Ciné club.csv"),
        ("share", "share"),
        ("packed", "packed"),
        ("endless-redirect", "download"),
        ("files;jsessionid=secret/a.csv;jsessionid=secret", "a.csv"),
        ("x/s!A1secret", "download"),
        ("", "download"),
    ],
)
def test_a_download_and_its_name(host, path, name):
    reading = read(f"http://{host}/{path}", Options(), 100)
    assert (ratings_of(reading), reading.provenance.name) == (RATINGS, name)
    assert "secret" not in everything_passed_on(reading)


def test_credentials_are_used_but_not_kept(host):
    reading = read(f"http://ann:secret@{host}/private", Options(), 100)
    assert ratings_of(reading) == RATINGS
    assert "secret" not in everything_passed_on(reading) and host not in everything_passed_on(reading)


@pytest.mark.parametrize(
    ("route", "said"),
    [
        ("absent", "404"),
        ("page", "web page"),
        ("cut", "cut short"),
        ("huge", "too large"),
        ("loop", "without end"),
        ("to-ftp", "other than http"),
        ("to-file", "other than http"),
        ("to-private", "401"),
        ("to-guests", "403"),
        ("badly-packed", "damaged"),
        ("cut-chunks", "cut short"),
    ],
)
def test_a_failed_download(host, route, said):
    with pytest.raises(InputError, match=said) as caught:
        read(f"http://ann:secret@{host}/{route}/a;jsessionid=secret?token=secret", Options(), 100)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("route", ["silent", "trickle"])
def test_a_slow_server(host, route, monkeypatch):
    monkeypatch.setattr(download, "SILENCE_SECONDS", 0.2)
    monkeypatch.setattr(download, "TOTAL_SECONDS", 0.2)
    with pytest.raises(InputError, match="too long"):
        read(f"http://{host}/{route}", Options())


@pytest.mark.parametrize("route", ["endless", "bomb", "nested-bomb"])
def test_the_limit_holds_for_the_unpacked_bytes(host, route):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="more than 1 MB"):
            download.download(f"http://{host}/{route}", Limits(1_000_000, 0, 0))
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


def test_a_short_link_may_lead_to_a_share_link(host, monkeypatch):
    monkeypatch.setattr(download, "file_url", lambda url, all_tabs: url.replace("viewer", "files"))
    assert ratings_of(read(f"http://{host}/short", Options())) == RATINGS


def test_stored_passwords_are_not_sent(host, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login ann password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    for route in ("private", "to-private"):
        with pytest.raises(InputError, match="401"):
            read(f"http://{host}/{route}", Options())


def test_certificates(host, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with serving(context) as secure_host:
        with pytest.raises(InputError, match="certificate is not trusted"):
            read(f"https://{secure_host}/a.csv", Options())
        if sys.platform == "linux":  # elsewhere, a test cannot add to the system's certificates
            authority.cert_pem.write_to_path(tmp_path / "system.pem")
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "system.pem"))
            assert ratings_of(read(f"https://{secure_host}/a.csv", Options())) == RATINGS


def test_a_server_that_is_gone():
    with serving() as host:
        pass
    with pytest.raises(InputError, match="could not be reached"):
        read(f"http://{host}/a.csv", Options())


@pytest.mark.parametrize(
    ("url", "said"),
    [("http://", "not a valid"), ("http://[", "not a valid"), ("ftp://127.0.0.1/a.csv", "Only http")],
)
def test_addresses_that_cannot_be_fetched(url, said):
    with pytest.raises(InputError, match=said):
        read(url, Options())


SHEETS = "https://docs.google.com/spreadsheets"
DRIVE = "https://drive.usercontent.google.com/download?id=1a&export=download&confirm=t"
DROPBOX = "https://www.dropbox.com/scl/fi/k3y/Club.xlsx"
SHAREPOINT = "https://school-my.sharepoint.com/:x:/g/personal/ann/EaK3y"


@pytest.mark.parametrize(
    ("link", "file"),
    [
        (
            "https://github.com/a/b/blob/main/c/My%20d.xlsx?plain=1#L3",
            "https://github.com/a/b/raw/main/c/My%20d.xlsx",
        ),
        (f"{SHEETS}/d/1a_B-c/edit?usp=sharing", f"{SHEETS}/d/1a_B-c/export?format=xlsx"),
        (f"{SHEETS}/u/0/d/1a/edit?gid=42#gid=42", f"{SHEETS}/d/1a/export?format=xlsx&gid=42"),
        (f"{SHEETS}/d/e/2PACX-1/pubhtml", f"{SHEETS}/d/e/2PACX-1/pub?output=xlsx"),
        (f"{SHEETS}/d/1a/export?format=csv", f"{SHEETS}/d/1a/export?format=csv"),
        (
            "https://docs.google.com/a/school.example/spreadsheets/d/1a/edit?resourcekey=0-K#gid=7",
            f"{SHEETS}/d/1a/export?format=xlsx&resourcekey=0-K&gid=7",
        ),
        ("https://drive.google.com/file/d/1a/view?usp=sharing&resourcekey=0-K", f"{DRIVE}&resourcekey=0-K"),
        ("https://drive.google.com/uc?export=view&id=1a", DRIVE),
        (f"{DROPBOX}?rlkey=K&dl=0&st=2", f"{DROPBOX}?rlkey=K&st=2&dl=1"),
        (f"{SHAREPOINT}?e=K", f"{SHAREPOINT}?e=K&download=1"),
        ("https://1drv.ms/x/s!Ak", "https://1drv.ms/x/s!Ak?download=1"),
        ("https://onedrive.live.com/redir?resid=1!2", "https://onedrive.live.com/download?resid=1!2"),
        ("https://dropbox.com.example.org/s/a.csv", "https://dropbox.com.example.org/s/a.csv"),
        ("https://example.org/a/b/blob/c.csv", "https://example.org/a/b/blob/c.csv"),
    ],
)
def test_a_browser_link_becomes_the_files_address(link, file):
    assert links.file_url(link) == links.file_url(file) == file


@pytest.mark.parametrize("tail", ["edit#gid=42", "export?format=csv&gid=42", "gviz/tq?tqx=out:csv"])
def test_a_named_sheet_needs_every_tab(tail):
    assert links.file_url(f"{SHEETS}/d/1a/{tail}", all_tabs=True) == f"{SHEETS}/d/1a/export?format=xlsx"


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        (" https://ann:secret@example.org:81/a.csv?key=secret#secret", "https://example.org:81/a.csv"),
        ("https://example.org/a.csv;jsessionid=secret", "https://example.org/…/a.csv"),
        (f"{SHEETS}/d/secret/edit", "https://docs.google.com/…/edit"),
        (DROPBOX, "https://www.dropbox.com/…/Club.xlsx"),
        (SHAREPOINT, "https://school-my.sharepoint.com/…"),
        ("https://ann:sec/ret@example.org/a.csv", "The link"),
    ],
)
def test_what_a_message_may_say_of_a_link(link, shown):
    assert links.without_secrets(link) == shown


def test_what_is_a_url(tmp_path):
    assert is_url("HTTPS://example.org/a.csv")
    assert not any(map(is_url, ["http.csv", "C:\\a.csv", tmp_path, None]))
