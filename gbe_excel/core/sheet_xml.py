"""Looks over a sheet's XML about as fast as it unpacks, which a parser is thirty times too slow for.

Nearly all the work releases the interpreter, so it can run beside other work.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from isal import igzip_lib, isal_zlib
from numpy.typing import NDArray

from gbe_excel.core.ratings import Codes, Flags

Words = NDArray[
    np.uint64
]  # up to eight letters each, which NumPy compares and sorts far quicker than strings

PIECE_BYTES = 2_000_000
_LONGEST_ROW = 16_000_000
_PADDING = b" " * 32
_BEFORE_ADDRESS, _BEFORE_STYLE = b'<c r="', b' s="'


def pieces(archive: ZipFile, entry: ZipInfo) -> Iterator[bytes]:
    """Each ends between rows, unless a row is absurdly long."""
    rest = b""
    for chunk in _unpacked(archive, entry):
        end = chunk.rfind(b"row>") + len(b"row>")
        if end >= len(b"row>") or len(rest) > _LONGEST_ROW:
            yield b"".join([rest, memoryview(chunk)[:end], _PADDING])
            rest = chunk[end:]
        else:
            rest += chunk
    yield rest + _PADDING


def _unpacked(archive: ZipFile, entry: ZipInfo) -> Iterator[bytes]:
    """ISA-L is several times quicker than zipfile, which is therefore asked for the packed bytes."""
    if entry.compress_type != ZIP_DEFLATED:
        with archive.open(entry) as file:
            yield from iter(lambda: file.read(PIECE_BYTES), b"")
        return
    packed = copy(entry)
    packed.compress_type, packed.file_size = ZIP_STORED, entry.compress_size
    del packed.CRC
    inflater, size, checksum = igzip_lib.IgzipDecompressor(), 0, 0
    with archive.open(packed) as file, suppress(isal_zlib.error):  # type: ignore[arg-type]
        while not inflater.eof and size <= entry.file_size:
            is_hungry = inflater.needs_input
            more = file.read(PIECE_BYTES) if is_hungry else b""
            chunk = inflater.decompress(more, PIECE_BYTES)
            if is_hungry and not more and not chunk:
                break
            size, checksum = size + len(chunk), isal_zlib.crc32(chunk, checksum)
            yield chunk
    if not inflater.eof or (size, checksum) != (entry.file_size, entry.CRC):
        raise BadZipFile(f"{entry.filename} is damaged")


def as_words(texts: Iterable[str]) -> Words:
    return np.array(list(texts), "S8").view("<u8")


class FilledCells:
    """Those of one piece that hold something."""

    def __init__(self, piece: bytes) -> None:
        self._piece, xml = piece, np.frombuffer(piece, np.uint8)
        tags = np.flatnonzero(xml == ord("<"))
        initials = xml[1:].take(tags)
        following = initials[1:]
        found = np.flatnonzero(
            (initials[:-1] == ord("c")) & (following != ord("c")) & (following != ord("/"))
        )
        found = found[xml[2:].take(tags.take(found)) < ord("A")]  # unlike <col> and <cfRule>
        self.starts: Codes = tags.take(found)
        self.contents: Codes = tags[1:].take(found)  # where the formula or the value starts
        self.is_formula: Flags = following.take(found) == ord("f")

    def texts_at(self, places: Codes, length: int) -> NDArray[np.bytes_]:
        return np.ndarray(len(self._piece) - length + 1, f"S{length}", self._piece, strides=1)[places]

    @property
    def begin_usually(self) -> bool:
        """With their address, as every common program writes them. Only then are `columns` true."""
        return bool((self.texts_at(self.starts, len(_BEFORE_ADDRESS)) == _BEFORE_ADDRESS).all())

    @property
    def columns(self) -> Words:
        """The letters. Unlike a digit or a quotation mark, each has its seventh bit set."""
        words = self.texts_at(self.starts + len(_BEFORE_ADDRESS), 8).view("<u8")
        return np.asarray(words & (words >> 6 & 0x010101) * 0xFF)

    @property
    def styles(self) -> Words:
        """The digits; none for a cell that has no style near its start."""
        places = self.starts + np.strings.find(self.texts_at(self.starts, 32), _BEFORE_STYLE)
        texts = self.texts_at(places + len(_BEFORE_STYLE), 8)
        lengths = np.strings.find(texts, b'"').clip(0) * ((self.starts < places) & (places < self.contents))
        return np.asarray(texts.view("<u8") & ((1 << 8 * lengths) - 1).view(np.uint64))
