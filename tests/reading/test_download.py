"""URLs, against a server on loopback."""

import base64
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gbe_excel.errors import InputError
from gbe_excel.options import Options, is_url
from gbe_excel.reading import read
from gbe_excel.reading.sources import links
from gbe_excel.reading.sources.limits import Limits
from tests.reading.files import RATINGS, csv_text, everything_passed_on, ratings_of, wide

CONTENT = csv_text(wide()).encode()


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
            "absent": (404, {}, b""),
            "page": (200, {}, b"<!doctype html><title>Sign in</title>"),
            "cut": (200, {"Content-Length": "9999"}, CONTENT),
            "huge": (200, {"Content-Length": str(10**12)}, CONTENT),
        }.get(route, (200, {}, CONTENT))
        time.sleep(0.5 if route == "silent" else 0)
        with suppress(OSError):
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)
            while route == "endless":
                self.wfile.write(CONTENT * 1000)
            while route == "trickle":
                self.wfile.write(b"x")
                time.sleep(0.02)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def host():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("files/My%20ratings.csv?token=secret#secret", "My ratings.csv"),
        ("files/Amélie night.csv", "Amélie night.csv"),
        ("files/..%2F..%5Ca%3Ab.csv", "a_b.csv"),
        ("files/CON.csv", "_CON.csv"),
        ("named", "a_b_.csv"),
        ("moved", "moved"),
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
    ],
)
def test_a_failed_download(host, route, said):
    with pytest.raises(InputError, match=said) as caught:
        read(f"http://ann:secret@{host}/{route}?token=secret", Options(), 100)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("route", ["silent", "trickle"])
def test_a_slow_server(host, route, monkeypatch):
    monkeypatch.setattr(links, "SILENCE_SECONDS", 0.2)
    monkeypatch.setattr(links, "TOTAL_SECONDS", 0.2)
    with pytest.raises(InputError, match="too long"):
        read(f"http://{host}/{route}", Options())


def test_a_download_without_end(host):
    with pytest.raises(InputError, match="more than 1 MB"):
        links.download(f"http://{host}/endless", Limits(1_000_000, 0, 0))


@pytest.mark.parametrize(
    ("url", "said"), [("http://", "not a valid"), ("ftp://127.0.0.1/a.csv", "Only http")]
)
def test_addresses_that_cannot_be_fetched(url, said):
    with pytest.raises(InputError, match=said):
        read(url, Options())


SHEETS = "https://docs.google.com/spreadsheets"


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
        ("https://example.org/a/b/blob/c.csv", "https://example.org/a/b/blob/c.csv"),
    ],
)
def test_a_browser_link_becomes_the_files_address(link, file):
    assert links.file_url(link) == file


def test_what_is_a_url(tmp_path):
    assert is_url("HTTPS://example.org/a.csv")
    assert not any(map(is_url, ["http.csv", "C:\\a.csv", tmp_path, None]))
