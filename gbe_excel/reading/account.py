"""What the reader tells about a reading: a sentence and the notes."""

from collections.abc import Iterator
from dataclasses import replace

from gbe_excel.core.provenance import Note, Provenance
from gbe_excel.reading import originals
from gbe_excel.reading.attempt import Attempt
from gbe_excel.reading.lines import pick
from gbe_excel.reading.names import is_private
from gbe_excel.reading.parts import Part
from gbe_excel.reading.plan import USUAL_SCALE, NameColumns, Plan
from gbe_excel.reading.sources.cells import address, column_letters
from gbe_excel.reading.sources.decoding import encoding_notes
from gbe_excel.reading.wording import column_name, counted, listed, notes_of_a_kind, quoted


def provenance(attempt: Attempt) -> Provenance:
    options, parts, whole, source = attempt.options, attempt.parts, attempt.whole, attempt.sources[0]
    # One person's file or sheet is often named after them.
    is_secret = options.anonymous and any(len(part.found.ratings.critics) == 1 for part in parts)
    hides_file = is_secret and any(part.owner != part.cells.sheet for part in parts)
    plan, sheet = whole.plan, None if options.anonymous else parts[0].cells.sheet
    corner = (
        plan.headers[plan.critics.names[0]] if plan.layout == "wide" and len(plan.critics.names) == 1 else ""
    )
    is_corner_apt = 0 < len(corner) <= 30 and not (whole.cells.headed or options.nouns)
    opening = f"Combined {len(parts):,} tables, the first as follows. " if len(parts) > 1 else ""
    told = Provenance(
        name="Combined" if len(attempt.sources) > 1 else "Ratings" if hides_file else source.name,
        description=opening + _description(parts[0], sheet),
        layout=plan.layout,
        sheet=sheet if attempt.is_one_sheet else None,
        visible_sheets=source.book.visible_sheets if source.book and not is_secret else (),
        critic_header=corner if is_corner_apt else plan.nouns.critic.title,
        notes=tuple(_all_notes(attempt)),
        original=originals.original(whole) if source.is_passed_on else None,
        nouns=plan.nouns,
        leaves_something_out=len(source.their_sheets) > len(parts)
        or any(p.plan.skipped_columns for p in parts),
        side_columns=tuple(originals.side_columns(whole)),
    )
    if not options.keep_workbook:
        return told
    cells, sheets = originals.whole_sheet(attempt)
    return replace(told, whole_sheet=cells, stacked_sheets=sheets, grid=originals.source_grid(whole))


def shown_header(plan: Plan, column: int) -> str:
    """Where the columns are critics, any header may hold a name; elsewhere, that of a column of remarks."""
    header = plan.headers[column]
    is_a_critics = plan.layout == "transposed" and column not in plan.movies.names
    is_secret = plan.is_anonymous and (is_a_critics or column in plan.skipped_columns)
    return "" if is_secret or (plan.hides_addresses and is_private(header)) else header


def _description(part: Part, sheet: str | None) -> str:
    plan, ratings = part.plan, part.found.ratings
    critic, movie = plan.nouns.critic, plan.nouns.movie

    def named(columns: tuple[int, ...]) -> str:
        return " + ".join(column_name(column, shown_header(plan, column)) for column in columns)

    def source_of(side: NameColumns) -> str:
        return f"from {named(side.names)}" if side.names else "by row number"

    if plan.layout == "long":
        who = f"{critic.many} {source_of(plan.critics)}" if plan.critics.names else f"one {critic.one}"
        clauses = [
            who,
            f"{movie.many} {source_of(plan.movies)}",
            f"ratings from {named(tuple(plan.ratings))}",
        ]
    else:
        down, across = plan.down_and_across(critic, movie)
        names = plan.down_and_across(ratings.critics, ratings.movies)[1]
        examples = listed([quoted(name, 24) for name in names[:3]], len(names))
        clauses = [f"{down.many} {source_of(plan.row_names)}", f"a column for each {across.one} ({examples})"]
    if ratings.scale != USUAL_SCALE:
        clauses.append(f"on a scale of {ratings.scale}")
    where = originals.cells_read(part).span() + (f" of sheet {quoted(sheet, 31)}" if sheet else "")

    headers = {number: shown_header(plan, number) for number in plan.skipped_columns}
    columns = [quoted(text, 24) if text else column_name(number, "") for number, text in headers.items()]
    rows = counted(len(plan.skipped_rows), "row") if plan.skipped_rows else ""
    skipped = "; ".join(filter(None, [listed(columns, most=3), rows]))
    return f"Read {where}: {', '.join(clauses)}." + (f" Skipped {skipped}." if skipped else "")


def _all_notes(attempt: Attempt) -> Iterator[Note]:
    whole, is_anonymous = attempt.whole, attempt.options.anonymous
    places: dict[Note, list[str]] = {}  # what holds for several tables is said once
    for number, part in enumerate(attempt.parts, 1):
        place = attempt.place(part)
        for note in _notes(part):
            # The numbers of one part's critics are not those of the result.
            if part is whole or not (is_anonymous and note.kind == "Repeated rating"):
                where = f"table {number}" if is_anonymous else quoted(place)
                places.setdefault(note, []).extend([where] if place else [])
    for note, tables in places.items():
        yield replace(note, text=f"In {listed(tables, most=3)}: {note.text}") if tables else note
    if len(attempt.parts) > 1:
        yield from (*whole.notes, *whole.found.notes)
    if len(whole.found.ratings.critics) == 1:
        text = f"These are one {whole.plan.nouns.critic.one}'s ratings, so there is nobody to compare with."
        yield Note("One critic", text, matters=True)


def _notes(part: Part) -> Iterator[Note]:
    plan, cells, ratings = part.plan, part.cells, part.found.ratings
    yield from (*cells.notes, *encoding_notes(cells.encoding, [*ratings.movies, *ratings.critics]))
    yield from (*part.notes, *plan.notes)
    for column, (why, matters) in plan.skipped_columns.items():
        span = f"{address(plan.first_row, column)}:{address(plan.rows[-1], column)}"
        fate = " It is carried along." if column in plan.side_columns and not plan.is_anonymous else ""
        text = f"Skipped {column_name(column, shown_header(plan, column))}: {why}.{fate}"
        yield Note("Skipped column", text, span, matters)

    def skipped(row: int) -> tuple[str, str]:
        span = pick(cells, [row], cells.columns).row_span(0)
        return f"Skipped row {row + 1}: {plan.skipped_rows[row].why}.", span

    def retitled(column: int) -> tuple[str, str]:
        text = f"{quoted(plan.headers[column], 120)} was read as {quoted(plan.ratings[column])}."
        return text, address(plan.first_row, column)

    for matters in (True, False):
        rows = [row for row, skip in plan.skipped_rows.items() if skip.matters == matters]
        yield from notes_of_a_kind("Skipped row", len(rows), map(skipped, rows), matters=matters)
    columns = [n for n, title in plan.ratings.items() if title != plan.headers[n] and shown_header(plan, n)]
    yield from notes_of_a_kind("Title", len(columns), map(retitled, columns))
    yield from part.found.notes

    rows = sorted(set(cells.hidden.rows).intersection(plan.rows.tolist())) if cells.hidden.rows else []
    letters = [column_letters(column) for column in cells.hidden.columns if column in plan.ratings]
    for noun, lines in (("hidden row", [str(row + 1) for row in rows]), ("hidden column", letters)):
        if lines:
            yield Note(
                "Hidden", f"{counted(len(lines), noun)} counted like any other: {listed(lines)}.", "", True
            )
