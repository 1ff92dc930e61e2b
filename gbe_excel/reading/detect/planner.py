"""From cells and options to a plan. What the options leave open is judged, or becomes a question."""

from dataclasses import replace

from gbe_excel.options import Options
from gbe_excel.reading.detect.grid import plan_grid
from gbe_excel.reading.detect.keys import Keys
from gbe_excel.reading.detect.long import as_asked, plan_long
from gbe_excel.reading.detect.refusals import refuse_tally
from gbe_excel.reading.detect.rivals import long_rivals
from gbe_excel.reading.detect.table import Table, find_table
from gbe_excel.reading.plan import Plan
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.values.marking import with_marking


def detect(cells: Cells, options: Options, *, is_passed_on: bool) -> Plan:
    """`is_passed_on` says that the result is for other people's eyes, so no address may name a critic."""
    table = find_table(cells, options)
    refuse_tally(table)
    plan = _layout(table, is_passed_on)
    is_chosen = options.columns or options.names
    names = [column for column in table.columns if column.number in plan.critics.names]
    shows_addresses = not is_passed_on or (is_chosen and any(column.is_private for column in names))
    plan = replace(plan, hides_addresses=not shows_addresses, is_anonymous=bool(options.anonymous))
    return with_marking(plan, cells, options)


def _layout(table: Table, is_passed_on: bool) -> Plan:
    options, keys = table.options, Keys(table)
    if options.columns:
        return plan_long(table, keys, as_asked(table), (), [])
    is_grid = options.layout in ("wide", "transposed") or options.names is not None
    if rivals := None if is_grid else long_rivals(table, keys):
        return plan_long(table, keys, *rivals)
    return plan_grid(table, is_passed_on)
