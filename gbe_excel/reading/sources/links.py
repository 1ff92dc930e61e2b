"""Fetching an http(s) URL. No message or name made here repeats its credentials or query."""

import base64
import http.client
import re
import time
import urllib.error
import urllib.request
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit, urlunsplit

from gbe_excel.errors import InputError
from gbe_excel.reading.sources.limits import Limits

SILENCE_SECONDS = 30.0
TOTAL_SECONDS = 300.0

_GITHUB_PAGE = re.compile(r"https?://(?:www\.)?github\.com/([^/]+/[^/]+)/blob/([^?#]+)", re.IGNORECASE)
_GOOGLE_SHEET = re.compile(
    r"https?://docs\.google\.com/spreadsheets/(?:u/\d+/)?d/(e/)?([\w-]+)"
    r"(?:/(?:edit|view|preview|htmlview|pubhtml)?)?(?:[?#]|$)"
)
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)", re.IGNORECASE)
_URL_PUNCTUATION = "%/:=&?~+!$,;'@()*[]"


def file_url(url: str, *, all_tabs: bool = False) -> str:
    """The address of the file behind the link that a browser shows."""
    if match := _GITHUB_PAGE.match(url):
        return f"https://github.com/{match[1]}/raw/{match[2]}"
    if match := _GOOGLE_SHEET.match(url):
        export = f"e/{match[2]}/pub?output=xlsx" if match[1] else f"{match[2]}/export?format=xlsx"
        tab = re.search(r"[?#&](gid=\d+)", url)
        return f"https://docs.google.com/spreadsheets/d/{export}" + (
            f"&{tab[1]}" if tab and not all_tabs else ""
        )
    return url


def safe_name(name: str) -> str:
    """A file name that every system accepts."""
    last = PurePosixPath(name.replace("\\", "/"))
    name = re.sub(r'[<>:"|?*\x00-\x1f\x7f]', "_", last.stem[:100] + last.suffix[:10]).strip(" .")
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name or "download"


class _WebRedirects(urllib.request.HTTPRedirectHandler):
    def http_error_302(self, req: Any, fp: Any, code: int, msg: str, headers: Any) -> Any:
        fp.close()  # urllib would otherwise read the redirect's body, however long
        if urlsplit(headers.get("Location", headers.get("URI", ""))).scheme not in ("", "http", "https"):
            raise InputError("The address redirects to something other than http or https.")
        return super().http_error_302(req, fp, code, msg, headers)

    http_error_301 = http_error_303 = http_error_307 = http_error_308 = http_error_302


def _request(url: str) -> urllib.request.Request:
    parts = urlsplit(url)
    path, query = quote(parts.path, _URL_PUNCTUATION), quote(parts.query, _URL_PUNCTUATION)
    bare = urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], path, query, ""))
    request = urllib.request.Request(bare, headers={"User-Agent": "gbe_excel"})
    if parts.username is not None:
        secret = unquote(f"{parts.username}:{parts.password or ''}").encode()
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(secret).decode()}")
    return request


def _body(response: http.client.HTTPResponse, limits: Limits, deadline: float) -> bytes:
    limits.check_bytes(response.length or 0)
    chunks, size = [], 0
    while chunk := response.read1(1 << 20):
        chunks.append(chunk)
        size += len(chunk)
        limits.check_bytes(size)
        if time.monotonic() > deadline:
            raise TimeoutError
    if response.length:
        raise http.client.IncompleteRead(b"")
    return b"".join(chunks)


def download(url: str, limits: Limits, *, all_tabs: bool = False) -> tuple[str, bytes]:
    """The file's name and content."""
    deadline = time.monotonic() + TOTAL_SECONDS
    try:
        opener = urllib.request.build_opener(_WebRedirects)
        with opener.open(_request(file_url(url, all_tabs=all_tabs)), timeout=SILENCE_SECONDS) as response:
            name = response.headers.get_filename() or unquote(urlsplit(url).path.partition(";")[0])
            return safe_name(name), _body(response, limits, deadline)
    except InputError:
        raise
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise InputError(f"The download failed: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    if isinstance(error, urllib.error.HTTPError):
        error.close()
        if error.code < 400:
            return "the address redirects without end. Check the link."
        return f"the server answered {error.code}. Check the link, and that anyone who has it may open it."
    reason = error.reason if isinstance(error, urllib.error.URLError) else error
    if isinstance(reason, TimeoutError):
        return "the server took too long. Try again, or download the file in a browser."
    if isinstance(reason, OSError):
        return f"the server could not be reached ({reason.strerror or 'no answer'}). Check the connection."
    if isinstance(reason, ValueError | str | http.client.InvalidURL):
        return "this is not a valid web address."
    return "it was cut short. Try again."
