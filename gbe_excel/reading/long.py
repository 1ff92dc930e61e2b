"""A table with one rating a row."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gbe_excel.core.ratings import Codes, Flags
from gbe_excel.errors import Problem
from gbe_excel.reading.columns import note_column
from gbe_excel.reading.entries import Entries
from gbe_excel.reading.findings import MOST_NAMED, listed, quoted
from gbe_excel.reading.headers import heading
from gbe_excel.reading.names import is_private, same_name_key, settle, tidy
from gbe_excel.reading.profile import Column
from gbe_excel.reading.request import IGNORED, Request, column_keys, find_ignored, find_named_rows
from gbe_excel.reading.roles import Roles, Side
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.table import Table
from gbe_excel.reading.values.spelling import Kind, as_text, is_computed

_NO_NAME = -1
_MISSING_LABELS = ("NA", "NULL", "NaN", r"\N")


@dataclass(frozen=True, eq=False)
class Named:
    """The critics or the movies of a long table."""

    names: list[str]
    codes: Codes  # one for each row, -1 where it names nobody
    first_rows: Codes  # one for each name

    def renumbered(self, order: Codes) -> "Named":
        """Only the names in `order`, in that order."""
        new_codes = np.full(len(self.names) + 1, _NO_NAME)
        new_codes[order] = np.arange(len(order))
        return Named(
            [self.names[code] for code in order.tolist()], new_codes[self.codes], self.first_rows[order]
        )

    def of_rows(self, keep: Flags) -> "Named":
        """Without the names that only other rows use."""
        codes, first_rows = _factorized(self.codes[keep] + 1)
        names = [self.names[code] for code in self.codes[keep][first_rows].tolist()]
        return Named(names, codes, first_rows)


def _factorized(keys: Codes) -> tuple[Codes, Codes]:
    """Keys as 0, 1, 2 … by first appearance, key 0 as -1; and the row of each first appearance."""
    first = np.full(keys.max(initial=0) + 1, len(keys))
    first[keys[::-1]] = np.arange(len(keys))[::-1]
    first[0] = len(keys)
    first_rows = np.sort(first[first < len(keys)])
    codes = np.full(len(first), _NO_NAME)
    codes[keys[first_rows]] = np.arange(len(first_rows))
    return codes[keys], first_rows


def _spellings(body: Cells, columns: list[int], clean: Callable[[str], str]) -> Named:
    keys = body.codes[:, columns[0]].astype(np.intp)
    for column in columns[1:]:
        joined = keys << 32 | body.codes[:, column]
        keys = np.where(joined, np.unique(joined, return_inverse=True)[1] + 1, 0)
    codes, first_rows = _factorized(keys)
    values = body.lexicon.values[body.codes[first_rows][:, columns]].tolist()
    return Named([clean(" ".join(map(as_text, parts))) for parts in values], codes, first_rows)


def _merged(spelled: Named, key_of: Callable[[str], str]) -> tuple[Named, list[tuple[int, int]]]:
    """One name for each key, and the pairs of spellings that were merged."""
    first_with = {"": _NO_NAME}
    firsts = [first_with.setdefault(key_of(name), code) for code, name in enumerate(spelled.names)]
    merged = [(code, first) for code, first in enumerate(firsts) if first not in (code, _NO_NAME)]
    if len(first_with) > len(firsts):
        return spelled, merged
    order = np.array(list(first_with.values())[1:], np.intp)
    return replace(spelled, codes=np.array([*firsts, _NO_NAME])[spelled.codes]).renumbered(order), merged


def exact_names(body: Cells, column: int) -> Named:
    return _merged(_spellings(body, [column], str), str)[0]


def _names(body: Cells, side: Side, noun: str, request: Request) -> Named:
    positions = [column.position for column in side.names]
    spelled = _spellings(body, positions, tidy)
    if side.id:
        by_id = _merged(_spellings(body, [side.id.position], tidy), str)[0]
        labels = [*spelled.names, ""]
        names = [labels[code] for code in spelled.codes[by_id.first_rows].tolist()]
        pairs = zip(names, by_id.names, strict=True)
        return replace(by_id, names=[id if name in ("", *_MISSING_LABELS) else name for name, id in pairs])

    named, merged = _merged(spelled, same_name_key)
    uses = np.bincount(spelled.codes + 1)[1:]
    groups: dict[int, list[int]] = {}
    for code, first in merged:
        groups.setdefault(first, [first]).append(code)
    respelled = []
    for first, group in groups.items():
        usual = max(group, key=uses.__getitem__)
        named.names[named.codes[spelled.first_rows[first]]] = spelled.names[usual]
        respelled += [
            (code, usual) for code in group if code != usual and not is_private(spelled.names[code])
        ]
    notes = (
        (
            f"{quoted(body.text(spelled.first_rows[code], positions[0]))} was read as the same {noun} as "
            f"{quoted(spelled.names[usual])}.",
            body.address(spelled.first_rows[code], positions[0]),
        )
        for code, usual in respelled
    )
    request.findings.note_each("Same name", len(respelled), notes, matters=True)
    return named


def _filled_down(named: Named, has_rating: Flags, noun: str, request: Request) -> Named:
    """A name written once, atop the rows that belong to it, as merged cells and pivot tables have it."""
    is_named = named.codes != _NO_NAME
    is_once_each = is_named.sum() == len(named.names)
    if not (is_once_each and is_named[0] and 3 * (has_rating & ~is_named).sum() >= has_rating.sum() > 0):
        return named
    request.findings.note(
        "No name", f"A row without a {noun} was read as that of the row above.", matters=True
    )
    return replace(named, codes=named.codes[np.maximum.accumulate(np.arange(len(is_named)) * is_named)])


def read_long(table: Table, columns: list[Column], roles: Roles, request: Request) -> Entries:
    body, findings = table.body, request.findings
    used = {column.position for column in (*roles.critic.names, *roles.movie.names, roles.rating)}
    for column in columns:
        if column in (roles.critic.id, roles.movie.id):
            note_column(table, column, "its IDs only served to tell namesakes apart", request)
        elif column.position not in used:
            note_column(table, column, "it is not the critic, the movie or the rating", request)
    area = body.take(columns=[roles.rating.position])
    request.limits.check_ratings(area.rating_count())
    has_rating = area.kinds[:, 0] > Kind.UNRATED
    critics = _filled_down(_names(body, roles.critic, "critic", request), has_rating, "critic", request)
    movies = _filled_down(_names(body, roles.movie, "movie", request), has_rating, "movie", request)

    skipped = _summary_rows(critics, movies, area) | _summary_rows(movies, critics, area)
    skipped &= ~np.isin(body.rows, request.insisted.rows)
    rows = np.flatnonzero(skipped)
    notes = (
        (f"Skipped row {body.rows[row] + 1}: it holds an average, total or count.", body.row_span(row))
        for row in rows
    )
    findings.note_each("Skipped row", len(rows), notes, matters=True)
    positions = roles.critic.names[0].position, roles.movie.names[0].position, roles.rating.position
    skipped |= ignored_rows(table, movies, positions[1], request)
    table, critics, movies = without_rows(skipped, table, critics, movies)

    name_columns = [column.position for column in roles.critic.names]
    hidden: list[int] = []
    if request.is_passed_on and not request.options.columns:
        critics, hidden = _anonymous(critics, table.body, name_columns, request)
    entries = long_entries(table, critics, movies, positions, request)
    return replace(entries, kept=table.with_columns(sorted(used)), hidden_codes=tuple(hidden))


def ignored_rows(table: Table, movies: Named, movie_column: int, request: Request) -> Flags:
    ignored = find_named_rows(find_ignored(table, request)[1], movies.names, table, request)
    for code in ignored:
        cell = table.body.address(movies.first_rows[code], movie_column)
        request.findings.note(
            "Skipped row", f"Skipped every row of {quoted(movies.names[code])}: {IGNORED}.", cell
        )
    return np.isin(movies.codes, ignored)


def without_rows(rows: Flags, table: Table, critics: Named, movies: Named) -> tuple[Table, Named, Named]:
    if not rows.any():
        return table, critics, movies
    return table.with_rows(~rows), critics.of_rows(~rows), movies.of_rows(~rows)


def _summary_rows(labelled: Named, other: Named, area: Cells) -> Flags:
    """Rows labelled "Total" or the like on one side, with no name on the other or a worked-out value."""
    rows = np.zeros(len(area), bool)
    suspects = np.flatnonzero((other.codes == _NO_NAME) | is_computed(area.numbers[:, 0]))
    if 2 * len(suspects) <= len(area):
        for code in set(labelled.codes[suspects].tolist()) - {_NO_NAME}:
            if heading(labelled.names[code]).is_summary:
                rows |= labelled.codes == code
    return rows


def _anonymous(critics: Named, body: Cells, columns: list[int], request: Request) -> tuple[Named, list[int]]:
    """Critics known by an e-mail address go by their first row; also gives the codes of those addresses."""
    private = [code for code, name in enumerate(critics.names) if is_private(name)]
    if not private:
        return critics, []
    names = list(critics.names)
    for code in private:
        names[code] = f"Row {body.rows[critics.first_rows[code]] + 1}"
    request.findings.note(
        "No name",
        "Critics known only by an e-mail address, IP address or phone number go by their first row.",
        matters=True,
    )
    return replace(critics, names=names), np.unique(
        body.codes[np.isin(critics.codes, private)][:, columns]
    ).tolist()


def long_entries(
    table: Table, critics: Named, movies: Named, positions: tuple[int, int, int], request: Request
) -> Entries:
    """`positions` are of the critic, movie and rating columns. A row without a rating keeps its names."""
    body, findings = table.body, request.findings
    critic_column, movie_column, rating_column = positions
    area = body.take(columns=[rating_column])
    has_rating = area.kinds[:, 0] > Kind.UNRATED
    lost = np.flatnonzero(has_rating & (movies.codes == _NO_NAME))
    if len(lost):
        cells = [body.address(row, movie_column) for row in lost[:MOST_NAMED]]
        message = (
            f"A rating has no movie in {listed(cells, len(lost))}. Fill in the movie, or delete the row."
        )
        findings.problems.append(Problem(message, tuple(cells)))

    nameless = np.flatnonzero(has_rating & (critics.codes == _NO_NAME))
    if len(nameless):
        names = [f"Row {number + 1}" for number in body.rows[nameless].tolist()]
        notes = (
            (f"This critic has no name, and is called {quoted(name)}.", body.address(row, critic_column))
            for row, name in zip(nameless, names, strict=True)
        )
        findings.note_each("No name", len(names), notes, matters=True)
        codes = critics.codes.copy()
        codes[nameless] = len(critics.names) + np.arange(len(names))
        critics = Named(critics.names + names, codes, np.concatenate([critics.first_rows, nameless]))

    rows = np.flatnonzero((area.codes[:, 0] != 0) & (critics.codes != _NO_NAME) & (movies.codes != _NO_NAME))
    return Entries(
        layout="long",
        critics=settle(
            critics.names,
            "critic",
            lambda code: body.address(critics.first_rows[code], critic_column),
            findings,
        ),
        movies=settle(
            movies.names, "movie", lambda code: body.address(movies.first_rows[code], movie_column), findings
        ),
        critic_codes=critics.codes[rows],
        movie_codes=movies.codes[rows],
        cells=area,
        rows=rows,
        columns=np.broadcast_to(np.intp(0), rows.shape),
        codes=area.codes[rows, 0],
        headers=(column_keys(body, table.headers)[rating_column],),
        critic_header="Critic",
        kept=table.with_columns(sorted(positions)),
    )
