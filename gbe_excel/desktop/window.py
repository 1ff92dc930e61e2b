"""The window: keeps the list of files, runs them in turn and shows the page that fits."""

import tkinter as tk
from collections.abc import Callable, Sequence
from pathlib import Path
from tkinter import ttk

from gbe_excel.desktop import APP_ID, APP_NAME, artwork, colors, inputs, places
from gbe_excel.desktop.failures import Failure, record
from gbe_excel.desktop.jobs import Cancelled, Job, Run
from gbe_excel.desktop.pages.adjust import AdjustPage
from gbe_excel.desktop.pages.done import DonePage
from gbe_excel.desktop.pages.page import MARGIN, Page
from gbe_excel.desktop.pages.switcher import Switcher
from gbe_excel.desktop.pages.trouble import CancelledPage, FailurePage, ProblemPage
from gbe_excel.desktop.pages.welcome import WelcomePage
from gbe_excel.desktop.pages.working import WorkingPage
from gbe_excel.desktop.result import Result
from gbe_excel.desktop.theme import Theme
from gbe_excel.errors import GbeError
from gbe_excel.options import Options
from gbe_excel.output import system

SIZE, SMALLEST = (780, 600), (620, 480)
POLL_MILLISECONDS = 40


class Window(tk.Tk):
    def __init__(self) -> None:
        super().__init__(className=APP_ID)
        self.withdraw()
        self.theme = theme = Theme(self)
        self.jobs: list[Job] = []
        self._run: Run | None = None
        self._closing = False

        self._area = ttk.Frame(self)
        self._area.pack(fill="both", expand=True)
        self._switcher = Switcher(self._area, theme, self.show)
        self._notice = ttk.Label(
            self._area,
            foreground=colors.WHITE,
            background=colors.BAD,
            padding=(theme.px(MARGIN), theme.px(9)),
            wraplength=theme.px(SMALLEST[0] - 2 * MARGIN),
        )
        takes_drops = inputs.accept_drops(
            self, self._area, self.add, lambda over: self.page.highlight_drop(over)
        )
        self.page: Page = Page(self._area, theme)
        self._turn_to(WelcomePage(self._area, theme, self, takes_drops))

        inputs.bind_keys(self, lambda: self.page, self.choose, self.close)
        self.report_callback_exception = lambda _kind, error, _traceback: self._fail(error)
        self.protocol("WM_DELETE_WINDOW", self.close)
        self.createcommand("::tk::mac::Quit", self.close)
        self.createcommand("::tk::mac::OpenDocument", lambda *files: self.add(files, open_results=True))
        self._appear()

    def add(self, sources: Sequence[str], open_results: bool = False) -> None:
        """Starts a new list of files, or lengthens the one being worked through."""
        if sources:
            self.jobs = [
                *(self.jobs if self._run else []),
                *(Job(source, open_results) for source in sources),
            ]
            self._start_next()

    def choose(self) -> None:
        self.add(inputs.pick_files(self))

    def try_sample(self) -> None:
        self.add([str(places.sample_file())])

    def correct(self, job: Job) -> None:
        self._turn_to(AdjustPage(self._area, self.theme, self, job))

    def run_again(self, job: Job, options: Options) -> None:
        job.options, job.outcome = options, None
        self._start_next()

    def cancel(self) -> None:
        if self._run:
            self._run.cancelled = True
            for job in self._waiting():
                job.outcome = Cancelled()

    def close(self) -> None:
        """A run is cancelled and waited for, so that it leaves no half-written file."""
        if self._run:
            self._closing = True
            self.withdraw()
            self.cancel()
        else:
            self.destroy()

    def open(self, path: Path) -> None:
        self._hand_over(system.open_file, path)

    def show_in_folder(self, path: Path) -> None:
        self._hand_over(system.show_in_folder, path)

    def warn(self, sentence: str) -> None:
        self._notice.configure(text=sentence)
        self._notice.pack(fill="x", before=self.page)

    def show(self, job: Job) -> None:
        page: Page
        match job.outcome:
            case Result() as result:
                page = DonePage(self._area, self.theme, self, job, result)
            case GbeError(problems=problems):
                page = ProblemPage(self._area, self.theme, self, job, problems)
            case Failure() as failure:
                page = FailurePage(self._area, self.theme, self, failure)
            case _:
                page = CancelledPage(self._area, self.theme, self, job)
        self._turn_to(page)
        if len(self.jobs) > 1:
            self._switcher.describe(self.jobs, job)
            self._switcher.pack(fill="x", before=page)

    def _appear(self) -> None:
        px, screen = self.theme.px, (self.winfo_screenwidth(), self.winfo_screenheight())
        width, height = (min(px(wanted), room - px(90)) for wanted, room in zip(SIZE, screen, strict=True))
        self.title(APP_NAME)
        self.iconphoto(True, *(self.theme.photo(artwork.icon(size)) for size in (128, px(32), px(16))))
        self.geometry(f"{width}x{height}")
        self.minsize(min(width, px(SMALLEST[0])), min(height, px(SMALLEST[1])))
        self.deiconify()

    def _turn_to(self, page: Page) -> None:
        self._switcher.pack_forget()
        self._notice.pack_forget()
        self.page.destroy()
        self.page = page
        page.pack(fill="both", expand=True)
        page.first_focus.focus_set()

    def _waiting(self) -> list[Job]:
        return [job for job in self.jobs if job.outcome is None and not (self._run and job is self._run.job)]

    def _start_next(self) -> None:
        if self._run is None:
            self._run = Run(self._waiting()[0])
            self._run.start()
            self.after(POLL_MILLISECONDS, self._watch, self._run)
            self._turn_to(page := WorkingPage(self._area, self.theme, self))
            page.follow(self._run, len(self._waiting()))

    def _watch(self, run: Run) -> None:
        if run.is_alive():
            self.after(POLL_MILLISECONDS, self._watch, run)
            if isinstance(self.page, WorkingPage):
                self.page.follow(run, len(self._waiting()))
        elif self._closing:
            self.destroy()
        else:
            self._finish(run)

    def _finish(self, run: Run) -> None:
        job, self._run = run.job, None
        job.outcome = run.outcome
        if self._waiting():
            self._start_next()
        elif isinstance(run.outcome, Result):
            self.show(
                next((other for other in self.jobs if isinstance(other.outcome, GbeError | Failure)), job)
            )
        else:
            self.show(job)
        if isinstance(run.outcome, Result):
            job.provenance = run.outcome.provenance
            if job.opens_result and not run.cancelled:
                job.opens_result = False  # after an adjustment, the preview is looked at first
                self.open(run.outcome.output)

    def _hand_over(self, action: Callable[[Path], None], path: Path) -> None:
        self._notice.pack_forget()
        self.update_idletasks()
        try:
            action(path)
        except GbeError as error:
            self.warn(error.problems[0].message)

    def _fail(self, error: BaseException) -> None:
        self._turn_to(FailurePage(self._area, self.theme, self, record(error)))
