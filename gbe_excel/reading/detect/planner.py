"""From cells and options to a plan. What the options leave open is judged, or becomes a question."""

from dataclasses import replace

from gbe_excel.core.provenance import Note
from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.options import Options
from gbe_excel.reading.detect import offers, rivals
from gbe_excel.reading.detect.grid import Grid
from gbe_excel.reading.detect.keys import Keys
from gbe_excel.reading.detect.long import Long, as_asked, plan_long
from gbe_excel.reading.detect.picker import picked
from gbe_excel.reading.detect.refusals import ONE_A_ROW, refuse_own_names, refuse_tally, why_no_grid
from gbe_excel.reading.detect.scores import EXACT, evident_scores, weight_of
from gbe_excel.reading.detect.table import Table, find_table
from gbe_excel.reading.plan import NoRatingsError, Plan
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.values.marking import with_marking
from gbe_excel.reading.wording import MOST_NAMED, some_of

_HINT = "Name any other reading with --columns CRITIC MOVIE RATING."


def detect(cells: Cells, options: Options, *, is_passed_on: bool) -> Plan:
    """`is_passed_on` says that the result is for other people's eyes, so no address may name a critic."""
    table = find_table(cells, options)
    refuse_tally(table)
    refuse_own_names(table)
    plan = _layout(table, is_passed_on)
    is_chosen = options.columns or options.names
    names = [column for column in table.columns if column.number in plan.critics.names]
    shows_addresses = not is_passed_on or (is_chosen and any(column.is_private for column in names))
    plan = replace(plan, hides_addresses=not shows_addresses, is_anonymous=bool(options.anonymous))
    return with_marking(plan, cells, options)


def _layout(table: Table, is_passed_on: bool) -> Plan:
    options, keys = table.options, Keys(table)
    if options.columns:
        return _as_asked(table, keys)
    if options.layout in ("wide", "transposed") or (options.names is not None and options.layout != "ask"):
        return Grid(table, keys, is_passed_on).plan()
    longs, may_be_grid = rivals.plausible(keys, is_told=options.layout == "long")
    longs = rivals.with_overlooked(keys, longs)
    if options.layout == "long":
        return _one_a_row(table, keys, longs or _as_they_stand(keys) or rivals.possible(keys)[:4], [])
    if options.layout == "ask":
        return _every_reading(table, keys, longs, Grid(table, keys, is_passed_on))
    if not may_be_grid:
        return _one_a_row(table, keys, longs, [])
    grid = Grid(table, keys, is_passed_on)
    doubt = why_no_grid(grid)
    if longs:
        is_far_fetched = doubt and len(grid.spare) > 2 * len(grid.rated)
        is_ruled_out = is_far_fetched and weight_of(longs[0].scores[0]) >= EXACT
        return _one_a_row(table, keys, longs, [] if is_ruled_out else grid.choices())
    return _in_doubt(table, keys, grid, doubt) if doubt else grid.plan()


def _in_doubt(table: Table, keys: Keys, grid: Grid, doubt: str) -> Plan:
    """No reading is plausible, so the best of each kind are offered."""
    longs = [] if grid.usual.series else rivals.possible(keys, within=1.5)[:3]
    if len(grid.spare) > 5 and longs and all(long.critic for long in longs):
        longs[2:] = [long for long in rivals.possible(keys) if not long.critic][:1]
    as_longs = offers.long_choices(table, [*longs, *_completed(keys, longs)])
    is_grid = any(column.distinct > 1 for column in grid.rated) and (len(grid.rated) > 1 or not longs)
    as_grids = grid.choices(both_ways=bool(grid.recurring_names)) if is_grid else []
    if not (longs or as_grids):
        raise NoRatingsError(Problem(f"{doubt} {ONE_A_ROW}", table.header_cells(*grid.rated), hint=_HINT))
    message = f"{doubt} How is the table to be read?"
    is_shared = longs and longs[0].critic and keys.recurs(longs[0].movie[0])
    if not longs or (as_grids and grid.recurring_names and not is_shared):
        plan = replace(grid.plan(), is_far_fetched=len(grid.rated) < 3 and not grid.recurring_names)
        return _asking(plan, message, [*as_grids, *as_longs], table.header_cells(*grid.named_by))
    plan = replace(plan_long(table, keys, offers.ways_to_score(longs[0])[0]), is_far_fetched=not as_grids)
    return _asking(plan, message, [*as_longs, *as_grids], table.header_cells(*grid.rated[:MOST_NAMED]))


def _asking(plan: Plan, message: str, choices: list[Choice], cells: tuple[str, ...] = ()) -> Plan:
    return replace(plan, layout_questions=(Problem(message, cells, tuple(choices)),))


def _as_asked(table: Table, keys: Keys) -> Plan:
    long, is_open = as_asked(table)
    long, questions = picked(table, keys, long, is_open) if any(is_open) else (long, [])
    return replace(plan_long(table, keys, long), layout_questions=tuple(questions))


def _completed(keys: Keys, longs: list[Long]) -> list[Long]:
    """Only text is added here. Where numbers tell the repeats apart, that is asked about next."""
    return [long for first in longs[:1] for long in first.completed(keys)[:1] if long.movie[-1].is_text]


def _as_they_stand(keys: Keys) -> list[Long]:
    return [Long(*([column] for column in keys.columns))] if len(keys.columns) == 3 else []


def _every_reading(table: Table, keys: Keys, likely: list[Long], grid: Grid) -> Plan:
    longs = likely + [long for long in rivals.possible(keys) if long not in likely]
    is_long = likely or (longs and not grid.has_ratings)
    plan = plan_long(table, keys, offers.ways_to_score(longs[0])[0]) if is_long else grid.plan()
    return _asking(plan, "How is the table to be read?", offers.every_choice(table, longs, grid))


def _one_a_row(table: Table, keys: Keys, longs: list[Long], as_grids: list[Choice]) -> Plan:
    if not longs:
        message = "It is not clear which columns hold the critic, the movie and the rating."
        raise InputError(Problem(message, hint=_HINT))
    likeliest, *others = offers.ways_to_score(longs[0])
    plan = plan_long(table, keys, likeliest)
    if others or longs[1:] or as_grids:
        choices = [*offers.long_choices(table, [*longs, *_completed(keys, longs)]), *as_grids]
        names = [side[0] for side in likeliest[:2] if side]
        asked = f"Where are the {plan.nouns.critic.many}?" if longs[1:] else "Which is the rating?"
        named_by = " and ".join(column.name for column in names)
        cells = table.header_cells(*(names if longs[1:] else evident_scores(longs[0].scores)[:MOST_NAMED]))
        return _asking(
            plan, f"Each row seems to hold one rating, and is named by {named_by}. {asked}", choices, cells
        )
    if unused := [c.label for c in longs[0].scores if c not in likeliest.scores]:
        text = f"The rating was taken from {likeliest.scores[0].name}, and not from {some_of(unused, 4)}."
        return replace(plan, notes=(*plan.notes, Note("Layout", text, matters=True)))
    return plan
