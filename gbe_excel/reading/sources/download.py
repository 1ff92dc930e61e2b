"""Fetching an http(s) URL. No message or name made here repeats its credentials or tokens."""

import ssl
import time
from collections.abc import Iterator
from email.message import Message
from email.utils import collapse_rfc2231_value
from typing import Any
from urllib.parse import unquote_to_bytes, urlsplit

import requests
import truststore
import urllib3

from gbe_excel.errors import InputError
from gbe_excel.reading.sources.limits import MEGABYTE, Limits
from gbe_excel.reading.sources.links import file_url, name_in, safe_name

SILENCE_SECONDS = 30.0
TOTAL_SECONDS = 300.0
MOST_REDIRECTS = 10


class _SystemTrust(requests.adapters.HTTPAdapter):
    """Trusts the certificates that the operating system does, such as a school's or an employer's own."""

    def build_connection_pool_key_attributes(self, *arguments: Any, **keywords: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **keywords)
        return host, {**pool, "ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


class _Session(requests.Session):
    def __init__(self, all_tabs: bool) -> None:
        super().__init__()
        self._all_tabs = all_tabs
        self.max_redirects = MOST_REDIRECTS
        self.headers.update({"User-Agent": "gbe_excel", "Accept-Encoding": "gzip"})
        self.mount("https://", _SystemTrust())

    def get_redirect_target(self, resp: requests.Response) -> str | None:
        if not (target := super().get_redirect_target(resp)):
            return None
        resp.close()  # requests would otherwise read the redirect's body, however long
        if urlsplit(target).scheme not in ("", "http", "https"):
            raise InputError("The address redirects to something other than http or https.")
        return file_url(target, all_tabs=self._all_tabs)  # a short link leads to a share link

    def rebuild_auth(self, prepared_request: requests.PreparedRequest, response: requests.Response) -> None:
        prepared_request.headers.pop("Authorization", None)


def download(url: str, limits: Limits, *, all_tabs: bool = False) -> tuple[str, bytes]:
    """The file's name and content."""
    deadline = time.monotonic() + TOTAL_SECONDS
    try:
        address = file_url(url, all_tabs=all_tabs)
        with (
            _Session(all_tabs) as session,
            session.get(
                address, auth=_credentials(address), stream=True, timeout=SILENCE_SECONDS
            ) as response,
        ):
            response.raise_for_status()
            return safe_name(_offered_name(response) or name_in(url)), _body(response.raw, limits, deadline)
    except InputError:
        raise
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise InputError(f"The download failed: {_cause(error)}") from None


def _credentials(url: str) -> Any:
    """Only those in the address: given None, requests would send what the user's .netrc file holds."""
    link = urlsplit(url)
    if link.username is None:
        return lambda request: request
    return unquote_to_bytes(link.username), unquote_to_bytes(link.password or "")


def _offered_name(response: requests.Response) -> str:
    header = Message()
    header["Content-Type"] = response.headers.get("Content-Disposition", "")
    return collapse_rfc2231_value(dict(header.get_params([])).get("filename", ""))


def _body(body: urllib3.BaseHTTPResponse, limits: Limits, deadline: float) -> bytes:
    """urllib3 unpacks no more than is asked for, so the limit holds for the unpacked bytes."""
    limits.check_bytes(body.length_remaining or 0)
    chunks, size = [], 0
    while chunk := body.read1(MEGABYTE, decode_content=True):
        chunks.append(chunk)
        size += len(chunk)
        limits.check_bytes(size)
        if time.monotonic() > deadline:
            raise TimeoutError
    return b"".join(chunks)


def _cause(error: Exception) -> str:
    """In our own words, since the libraries' messages quote the address."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        return f"the server answered {status}. Check the link, and that anyone who has it may open it."
    causes = {
        ssl.SSLCertVerificationError: "the server's certificate is not trusted. It may have expired or be "
        "for another name. Check the link and this computer's date, or download the file in a browser.",
        requests.exceptions.SSLError: "no secure connection could be made. Check the link.",
        requests.TooManyRedirects: "the address redirects without end. Check the link.",
        TimeoutError: "the server took too long. Try again, or download the file in a browser.",
        requests.ConnectionError: "the server could not be reached. Check the link and the connection.",
        urllib3.exceptions.ProtocolError: "it was cut short. Try again.",
        ValueError: "this is not a valid web address.",
    }
    chain = list(_chain(error))
    found = (text for kind, text in causes.items() if any(isinstance(link, kind) for link in chain))
    return next(found, "it arrived damaged. Try again.")


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
