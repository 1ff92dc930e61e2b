"""The reconciliations behind Summary's overall check. Causes come first: it reports the first failure."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.content import SETTINGS, Side
from gbe_excel.workbook.desk import HEADER_ROW, Check, Desk
from gbe_excel.workbook.formulas import FAIL_MARK, PASS_MARK
from gbe_excel.workbook.live import Live, joined, when
from gbe_excel.workbook.shapes.shape import RUN_AGAIN, UNDO, Shape

_ROWS_WATCHED, _COLUMNS_WATCHED = 1_000, 30  # past the end of the user's own table
_PRECISION = 10**11


class Checks:
    def __init__(self, shape: Shape, desk: Desk, is_unedited: Live, shown: Iterable[Check | None]) -> None:
        self._shape, self._desk, self._content = shape, desk, shape.content
        listed = [
            self._settings(),
            self._source_unchanged(),
            *shape.entry_checks(desk),
            *self._ratings(),
            self._biases_in_order(),
            *self._biases(),
            *shape.result_checks(desk, is_unedited),
            *shown,
            self._details(),
        ]
        self.listed = [check for check in listed if check]
        keys = ("label", "found", "expected", "result", "remedy")
        self.table = Table(desk.sheet.at(HEADER_ROW), keys, len(self.listed))
        # Float noise grows with the number and the size of the ratings.
        size = float(np.sqrt(np.square(self._content.ratings.values).sum())) + 1
        self._size = desk.figure(
            "Checks: the size of the ratings", Live("IFERROR(SQRT(SUMSQ(ratings)),0)+1", size)
        )
        self.results = [self._result(down, check) for down, check in enumerate(self.listed)]

        failed = [
            check for check, result in zip(self.listed, self.results, strict=True) if result.value != "OK"
        ]
        results = self.table["result"].ref
        remedy = Live(
            f'INDEX({self.table["remedy"].ref},MATCH("Fails",{results},0))',
            self._content.say(failed[0].remedy) if failed else "",
        )
        reminder = desk.figure("Checks: a reminder", joined(shape.reminder(desk)))
        self.banner = when(
            Live(f'COUNTIF({results},"OK")={len(self.listed)}', not failed),
            joined(f"{PASS_MARK} All checks pass.", reminder),
            joined(f"{FAIL_MARK} Check failed. ", remedy),
        )
        self.overall = Live("overall_check", self.banner.value)

    def _result(self, down: int, check: Check) -> Live:
        found, expected = (self.table[key].cell(down).here for key in ("found", "expected"))
        wanted = check.expected.value if isinstance(check.expected, Live) else check.expected
        agrees = f"ABS({found}-{expected})<=(ABS({expected})+{self._size.formula})/{_PRECISION}"
        tolerance = (abs(wanted) + self._size.value) / _PRECISION
        return when(
            Live(f"IFERROR({agrees},FALSE)", abs(check.found.value - wanted) <= tolerance), "OK", "Fails"
        )

    def _settings(self) -> Check:
        low, high, *rest = (self._content.setting(name).value for name in SETTINGS)
        amounts = ",".join(list(SETTINGS)[2:])
        return Check(
            "The settings are valid numbers",
            Live(
                f"COUNT(lowest,highest,{amounts})*(lowest<highest)*(MIN({amounts})>=0)",
                len(SETTINGS) * (low < high and min(rest) >= 0),
            ),
            len(SETTINGS),
            "Each setting needs a number: the lowest rating below the highest, and the rest 0 or more.",
        )

    def _source_unchanged(self) -> Check | None:
        """Where our ratings are values beside the user's own sheet, Original keeps that as it was."""
        content, found = self._content, self._shape.original
        if not (content.link_sheet and found):
            return None
        last, rows = int(found.columns[-1]), int(found.rows[-1]) + 1 + _ROWS_WATCHED
        used = content.provenance.whole_sheet.columns if content.provenance.whole_sheet else found.columns
        watched = np.union1d(found.columns, np.setdiff1d(np.arange(last, last + _COLUMNS_WATCHED), used))
        runs = np.split(watched, np.flatnonzero(np.diff(watched) > 1) + 1)
        sheets = content.provenance.stacked_sheets or {content.link_sheet: range(rows)}
        table = self._desk.small_table(("label", "changed"), len(sheets) * len(runs))
        self._desk.title(table.header, "Cells changed on {Source}")
        for down, ((sheet, place), run) in enumerate(product(sheets.items(), runs)):
            theirs = Area(sheet, 0, int(run[0]), len(place), len(run))
            ours = Area(content.title("original"), place.start, int(run[0]), len(place), len(run))
            # Original holds a date as text, which counts as the same to the second.
            now, before = f"TRIM({theirs.ref})", f"TRIM({ours.ref})"
            differs = f"({now}<>{before})*IFERROR(ABS({now}-{before})>1/80000,1)"
            changed = Live(f"SUM(IFERROR({differs},0))", 0, is_array=True)
            label = theirs.ref.replace("$", "").replace("{", "{{").replace("}", "}}")
            self._desk.line(table["label"].cell(down), label, changed)
        return Check(
            "Nothing has changed on {Source}",
            Live(f"SUM({table['changed'].local})", 0),
            0,
            f"The ratings on {{Source}} have changed, and these sheets cannot follow: {RUN_AGAIN}",
        )

    def _ratings(self) -> list[Check]:
        values, (low, high) = self._content.ratings.values, self._content.ratings.scale
        return [
            Check(
                "Every rating is a number",
                Live("MAX(ROWS(ratings)*COLUMNS(ratings)-COUNTBLANK(ratings),1)", max(len(values), 1)),
                Live("COUNT(ratings)", int(np.isfinite(values).sum())),
                "There is text among the ratings, or no rating. See what is marked red on {Ratings}. "
                f"To keep a column of notes, {RUN_AGAIN}",
            ),
            Check(
                "Every rating is on the scale",
                Live(
                    "(MIN(ratings)<lowest)+(MAX(ratings)>highest)",
                    int(values.min() < low) + int(values.max() > high),
                ),
                0,
                "A rating is off the scale. Correct what is marked red on {Ratings}, or change the scale.",
            ),
        ]

    def _biases_in_order(self) -> Check:
        def out_of_place(side: Side) -> str:
            numbers = self._desk.copy(side, "number")
            if numbers.height == 1:
                return f"({numbers.local}>1)"
            later, earlier = numbers.below(1).local, numbers.sized(numbers.height - 1).local
            return f"SUMPRODUCT(({later}>0)*({later}<{earlier}))"

        sides = self._content.sides
        return Check(
            "{Biases} is in its own order",
            Live(
                "+".join(map(out_of_place, sides)),
                sum(int((np.diff(side.numbers) < 0).sum()) for side in sides),
            ),
            0,
            "Undo the sort or the deleted row on {Biases} (Ctrl+Z); {Ranking} has the sorted table. "
            f"If you deleted a line on {{Source}} instead, {RUN_AGAIN}",
        )

    def _biases(self) -> Iterable[Check]:
        content, ratings = self._content, self._content.ratings
        total = Live("SUM(ratings)", ratings.values.sum())
        for side in content.sides:
            key, symbol, damping = side.key, side.symbol, content.setting(f"{side.key}_damping")
            mismatch = f"The counts or totals on {{Biases}} do not match {{Ratings}}. {UNDO}"
            counts = Live(f"SUM({key}_rated)", side.counts.sum()), Live("COUNT(ratings)", len(ratings))
            yield Check(f"The counts by {{{key}}} add up", *counts, mismatch)
            yield Check(
                f"The totals by {{{key}}} add up",
                Live(f"SUM({key}_total)", side.totals.sum()),
                total,
                mismatch,
            )
            rebuilt = Live(
                f"mu*COUNT(ratings)+SUMPRODUCT({symbol},{key}_rated)+{damping.formula}*SUM({symbol})",
                content.model.mean * len(ratings) + side.bias @ (side.counts + damping.value),
            )
            yield Check(
                f"μ and {symbol} give that total back",
                rebuilt,
                total,
                f"A formula on {{Biases}} was changed. {UNDO}",
            )

    def _details(self) -> Check | None:
        if not self._shape.has_details:
            return None
        content, (critics, movies) = self._content, self._content.sides
        pairs = content.model.estimate(critics.numbers[:, None] - 1, movies.numbers - 1)
        total = (
            len(movies) * (len(critics) * content.model.mean + critics.bias.sum())
            + len(critics) * movies.bias.sum()
        )
        expected = Live(
            "critic_count*movie_count*(mu+1)+movie_count*SUM(b_u)+critic_count*SUM(b_i)", total + pairs.size
        )
        # The sheet may be deleted, as nothing else reads it.
        found = when(
            Live("ISERROR(ROWS(details_raw))", False),
            expected,
            Live("SUM(details_raw)+COUNT(details_raw)", pairs.sum() + pairs.size),
        )
        return Check("Details has every pair", found, expected, f"Rows were changed on {{Details}}. {UNDO}")
