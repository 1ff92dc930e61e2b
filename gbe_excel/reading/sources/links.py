"""Web addresses: the file behind a share link, and how much of an address may be repeated."""

import re
from pathlib import PurePosixPath
from urllib.parse import SplitResult, unquote, urlsplit

_GITHUB_PAGE = re.compile(r"(/[^/]+/[^/]+)/blob/(.+)")
_GOOGLE_ACCOUNT = r"(?:/a/[^/]+|/u/\d+)*"
_GOOGLE_SHEET = re.compile(rf"{_GOOGLE_ACCOUNT}/spreadsheets{_GOOGLE_ACCOUNT}/d/(e/)?([\w-]+)/?(\w*).*")
_GOOGLE_FILE = re.compile(rf"{_GOOGLE_ACCOUNT}/file{_GOOGLE_ACCOUNT}/d/([\w-]+).*")
_GOOGLE_EXPORTS = ("export", "pub", "gviz")
_MICROSOFT_SHARE = re.compile(r"/:\w:/")
_ONEDRIVE_PAGE = re.compile(r"/(redir|embed|edit|view)(\.aspx)?")

_FILE_NAME = re.compile(r".*\.\w{2,4}|[a-z_]{1,15}")  # anything else may be a token
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)", re.IGNORECASE)


def file_url(url: str, *, all_tabs: bool = False) -> str:
    """The address of the file behind the link that a browser shows."""
    link = urlsplit(url)
    host = (link.hostname or "").removeprefix("www.")
    if host == "github.com" and (page := _GITHUB_PAGE.fullmatch(link.path)):
        return f"https://github.com{page[1]}/raw/{page[2]}"
    if host in ("docs.google.com", "drive.google.com"):
        return _google_url(link, all_tabs)
    if host == "dropbox.com":
        return _with_switch(link, "dl")
    if host == "onedrive.live.com" and _ONEDRIVE_PAGE.fullmatch(link.path):
        return link._replace(path="/download").geturl()
    is_microsoft = host == "onedrive.live.com" or host.endswith(".sharepoint.com")
    if host == "1drv.ms" or (is_microsoft and _MICROSOFT_SHARE.match(link.path)):
        return _with_switch(link, "download")
    return url


def _google_url(link: SplitResult, all_tabs: bool) -> str:
    given = dict(re.findall(r"(\w+)=([^&]*)", f"{link.query}&{link.fragment}"))
    kept = ("resourcekey",) if all_tabs else ("resourcekey", "gid")  # with a gid, only that tab may come
    query = "".join(f"&{name}={given[name]}" for name in kept if name in given)
    sheet, file = _GOOGLE_SHEET.fullmatch(link.path), _GOOGLE_FILE.fullmatch(link.path)
    if sheet and (all_tabs or sheet[3] not in _GOOGLE_EXPORTS or not link.query):
        export = f"e/{sheet[2]}/pub?output=xlsx" if sheet[1] else f"{sheet[2]}/export?format=xlsx"
        return f"https://docs.google.com/spreadsheets/d/{export}{query}"
    if key := file[1] if file else link.path.endswith("/uc") and given.get("id"):
        return f"https://drive.usercontent.google.com/download?id={key}&export=download&confirm=t{query}"
    return link.geturl()


def _with_switch(link: SplitResult, name: str) -> str:
    others = [item for item in link.query.split("&") if item and not item.startswith(f"{name}=")]
    return link._replace(query="&".join([*others, f"{name}=1"])).geturl()


def name_in(url: str) -> str:
    """The file's name, if the address plainly ends in one."""
    last = re.split(r"[/\\]", unquote(urlsplit(url).path))[-1].partition(";")[0]
    return last if _FILE_NAME.fullmatch(last) else ""


def without_secrets(url: str) -> str:
    """The host and the file's name. In a share link, even the path is a key."""
    try:
        link = urlsplit(url.strip())
        host = (link.hostname or "") + (f":{link.port}" if link.port else "")
    except ValueError:
        return "The link"
    name = name_in(url)
    is_whole = unquote(link.path).lstrip("/") == name
    return f"{link.scheme}://{host}/" + (name if is_whole else f"…/{name}".rstrip("/"))


def safe_name(name: str) -> str:
    """A file name that every system accepts."""
    last = PurePosixPath(name.replace("\\", "/"))
    name = re.sub(r'[<>:"|?*\x00-\x1f\x7f]', "_", last.stem[:100] + last.suffix[:10]).strip(" .")
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name or "download"
