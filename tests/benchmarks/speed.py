"""Times every feature through each interface, beside the scripts that people would write instead.

    pip install ".[benchmark]"
    python -m tests.benchmarks.speed [PART ...] [--seed N] [--repeats N]

Runs on Linux and macOS. `formats`, `recalculation` and `editing` need LibreOffice; `window` needs xdotool.
"""

import argparse
import compileall
import http.server
import subprocess
import sys
import tempfile
import threading
import time
import warnings
import zipfile
from collections import defaultdict
from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd

import gbe_excel
from gbe_excel import pipeline
from gbe_excel.desktop import APP_NAME
from gbe_excel.options import Options
from gbe_excel.sample import write_sample
from tests.benchmarks import speed_inputs as inputs
from tests.benchmarks.speed_timing import Cost, best_of, call, process, row, table, times
from tests.engines import LibreOffice, cell_values

HERE, PROGRAMS = Path(__file__).parent, Path(sys.executable).parent
GRIDS = [(2000, 200), (25_000, 16), (125, 3200), (1250, 80), (4000, 250)]
OPENED = [(300, 25), (1000, 50), (5000, 16), (2000, 200), (125, 3200), (25_000, 16)]
BASELINE = "--baseline-only"
TIMED = (
    "book.calculate() : start = GetSystemTicks() : {} : book.calculate() : took = GetSystemTicks() - start : "
    'book.Sheets.getByName("Notes").getCellRangeByName("I1").Value = took'
)


def named(shape):
    return "{:,} × {:,}".format(*shape)


class Benchmark:
    def __init__(self, folder, seed, repeats):
        self.folder, self.seed, self.best = folder, seed, partial(best_of, repeats)
        self.grid, self.long = (
            partial(inputs.grid_workbook, folder, seed),
            partial(inputs.long_csv, folder, seed),
        )
        self.output, self.peer_output = folder / "ours.xlsx", folder / "peer.xlsx"
        self.sample = folder / "sample.xlsx"
        write_sample(self.sample)

    def ours(self, *arguments):
        return process(PROGRAMS / "gbe-excel", *arguments, "-o", self.output, "--force")

    def peer(self, name, source, output=None):
        return process(sys.executable, HERE / f"{name}_script.py", source, output or self.peer_output)

    def compare(self, label, ours, rival, peer):
        table("Other work, against a rival", "Work", "gbe_excel", "Rival", "Its cost", "Speed")
        ours, peer = self.best(ours, peer)
        row(label, ours, rival, peer, times(peer.seconds, ours.seconds))

    def grow(self, label, usual, large):
        table("Ten times the size", "Work", "At that size", "At ten times", "Time")
        usual, large = self.best(usual, large)
        row(label, usual, large, times(large.seconds, usual.seconds))

    def alone(self, label, cost):
        table("Without a rival", "Work", "Time")
        row(label, cost)

    def grids(self):
        table(
            "Grids, against the Rust script",
            "Critics × movies",
            "Rust script",
            f"`{BASELINE}`",
            "Speed",
            "Every sheet",
            "Speed",
        )
        for shape in GRIDS:
            source = self.grid(*shape)
            peer, *ours = self.best(self.peer("rust", source), self.ours(source, BASELINE), self.ours(source))
            row(
                named(shape),
                peer,
                *(cell for cost in ours for cell in (cost, times(peer.seconds, cost.seconds))),
            )

    def small(self):
        for name, source in {
            "The sample": self.sample,
            **{named(s): self.grid(*s) for s in ((120, 40), (300, 25))},
        }.items():
            self.compare(f"{name}, every sheet", self.ours(source), "openpyxl", self.peer("openpyxl", source))

    def keeping(self):
        kinds = "`--keep-workbook`", "Refresh", "Of a kept one", "Refresh after edits", "Of a kept one"
        table("Times a plain run, every sheet", "Critics × movies", "Plain run", *kinds)
        for shape in ((120, 40), (2000, 200), (25_000, 16)):
            source, results = self.grid(*shape), []
            for is_edited, is_kept in product((False, True), repeat=2):
                results.append(self.folder / f"result {len(results)}.xlsx")
                gbe_excel.augment(source, output=results[-1], force=True, keep_workbook=is_kept)
                if is_edited:  # any program's save drops the comment, and our sheets are then searched
                    with zipfile.ZipFile(results[-1], "a") as archive:
                        archive.comment = b""
            plain, *rest = self.best(
                self.ours(source), self.ours(source, "--keep-workbook"), *map(self.ours, results)
            )
            row(named(shape), Cost(plain.seconds), *(times(cost.seconds, plain.seconds) for cost in rest))

    def features(self):
        grids = self.grid(120, 40), self.grid(1200, 40)
        exports = [inputs.personal_exports(self.folder, self.seed, people, 400) for people in (8, 80)]
        contests = [inputs.ratings_table(self.seed, 25 * n, 100 * n, 400 * n) for n in (1, 10)]

        def ranking(contest):
            gbe_excel.fit(contest).ranking()

        def preview(source):
            source.touch()  # or it would come from the cache
            pipeline.preview(source, Options())

        for label, runs in {
            "`--dry-run`, 120 × 40": [
                process(PROGRAMS / "gbe-excel", source, "--dry-run") for source in grids
            ],
            "The window's preview, after imports": [call(partial(preview, source)) for source in grids],
            "`--combine`, 8 exports of 400 ratings": [self.ours(*files, "--combine") for files in exports],
            "`fit` and `ranking()`, 100 entries": [call(partial(ranking, contest)) for contest in contests],
        }.items():
            self.grow(label, *runs)

    def growth(self):
        grids = self.grid(1250, 80), self.grid(4000, 250)
        lists = self.long(1900, 1170, 100_000), self.long(6000, 3700, 1_000_000)
        for label, sources in (("A grid of 30,000 ratings", grids), ("A long CSV of 100,000", lists)):
            self.grow(f"{label}, every sheet", *map(self.ours, sources))

    def formats(self):
        source, office = self.grid(1250, 80), LibreOffice(self.folder)
        sources = {kind: office.convert([source], kind)[0] for kind in ("xls", "ods", "csv")}
        sources["long CSV"] = self.long(1250, 80, 30_000)
        handler = partial(QuietHandler, directory=self.folder)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            sources["a link on loopback"] = f"http://127.0.0.1:{server.server_port}/{source.name}"
            for kind, path in sources.items():
                self.compare(
                    f"1,250 × 80 as {kind}, `{BASELINE}`",
                    self.ours(path, BASELINE),
                    "Rust, from xlsx",
                    self.peer("rust", source),
                )
            server.shutdown()

    def export(self):
        pairs = self.folder / "pairs.csv"
        for shape in ((120, 40), (4000, 250)):
            source = self.grid(*shape)
            ours = self.ours(source, BASELINE, "--export", pairs)
            self.compare(
                f"{shape[0] * shape[1]:,} pairs to CSV, and the workbook",
                ours,
                "pandas, CSV alone",
                self.peer("export", source, pairs),
            )

    def python(self):
        frame = pd.read_csv(inputs.movielens_csv(self.folder))
        ours, peer = (
            call(lambda: gbe_excel.fit(frame).recommend(n=10)),
            call(partial(surprise_top_ten, frame)),
        )
        self.compare("MovieLens: `fit`, and every top 10, after imports", ours, "Surprise", peer)
        huge = inputs.ratings_table(self.seed, 70_000, 10_000, 10**7)
        augment = partial(gbe_excel.augment, output=self.output, force=True)
        for label, work in {
            "MovieLens: personalized `fit`, and the top 10": lambda: gbe_excel.fit(
                frame, "personalized"
            ).recommend(n=10),
            "MovieLens: `augment`": partial(augment, frame),
            "The sample: `augment`": partial(augment, self.sample),
            "10,000,000 ratings: `fit`, and the top 10": lambda: gbe_excel.fit(huge).recommend(n=10),
        }.items():
            self.alone(f"{label}, after imports", *self.best(call(work)))

    def recalculation(self):
        table(
            "Opening and recalculating in LibreOffice", "Result", "gbe-excel's", "openpyxl script's", "Time"
        )
        office = LibreOffice(self.folder)
        office.convert([self.sample], "csv")  # the first start builds the profile
        ours, peer = (
            call(partial(office.convert, [path], "csv")) for path in (self.output, self.peer_output)
        )
        for shape in OPENED:
            self.peer("openpyxl", self.grid(*shape))()
            self.ours(self.grid(*shape))()
            costs = self.best(ours, peer)
            row(named(shape), *costs, times(costs[0].seconds, costs[1].seconds))
        self.ours(inputs.movielens_csv(self.folder))()
        row("MovieLens, as a list", *self.best(ours), "", "")

    def editing(self):
        office, edited = LibreOffice(self.folder), self.folder / "edited.xlsx"
        change = 'ratings.getCellRangeByName("C2").Value = 2.5'
        edits = {
            f"Changing a rating of {named(shape)}": (self.grid(*shape), change)
            for shape in ((120, 40), (1000, 40), (2000, 200))
        }
        movielens = inputs.movielens_csv(self.folder)
        edits["Changing a rating of MovieLens"] = movielens, change
        edits["Sorting MovieLens"] = movielens, 'SortDescending(ratings.getCellRangeByName("A2:E100005"), 2)'
        for label, (source, statement) in edits.items():
            self.ours(source)()
            office.edit([(self.output, TIMED.format(statement), edited)])
            self.alone(f"{label} in LibreOffice", Cost(cell_values(edited)["Notes"][1, 9] / 1000))

    def window(self):
        empty = f"import tkinter; window = tkinter.Tk(); window.title({APP_NAME!r}); window.mainloop()"
        commands = [PROGRAMS / "gbe-excel-app"], [sys.executable, "-c", empty]
        ours, peer = (partial(until_visible, command) for command in commands)
        self.compare("The window, until visible", ours, "An empty Tk window", peer)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def until_visible(command):
    start = time.perf_counter()
    with subprocess.Popen(command) as program:
        search = ["xdotool", "search", "--onlyvisible", "--name", APP_NAME]
        while subprocess.run(search, capture_output=True).returncode:
            if program.poll() is not None:
                raise RuntimeError(f"{command[0]} showed no window")
        cost = Cost(time.perf_counter() - start)
        program.kill()
    return cost


def surprise_top_ten(frame):
    """The usual recipe: predict every unrated pair, then sort each critic's."""
    import surprise

    known = surprise.Dataset.load_from_df(frame, surprise.Reader(rating_scale=(0.5, 5))).build_full_trainset()
    estimates = defaultdict(list)
    for guess in surprise.BaselineOnly(verbose=False).fit(known).test(known.build_anti_testset()):
        estimates[guess.uid].append((guess.est, guess.iid))
    return {critic: sorted(movies, reverse=True)[:10] for critic, movies in estimates.items()}


def main():
    parts = ["grids", "recalculation", "keeping", "features", "growth", "small", "formats", "export"]
    parts += ["window", "python", "editing"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--repeats", type=int, default=2, help="each figure is the best of this many runs")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", gbe_excel.ReadingWarning)
    compileall.compile_dir(Path(gbe_excel.__file__).parent, quiet=1)  # as installing it does
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(Path(folder), arguments.seed, arguments.repeats)
        for part in arguments.parts or parts:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
