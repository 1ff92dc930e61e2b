"""The window: keeps the list of files, has them worked through and shows the page that fits."""

import ctypes
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import ttkbootstrap as ttk

from gbe_excel.desktop import APP_ID, APP_NAME, colors, inputs, jobs, places
from gbe_excel.desktop.failures import Cancelled, Failure, record
from gbe_excel.desktop.jobs import Draft, Job
from gbe_excel.desktop.memory import Memory
from gbe_excel.desktop.pages.page import Page
from gbe_excel.desktop.pages.stopped import CancelledPage, FailurePage
from gbe_excel.desktop.pages.switcher import Switcher
from gbe_excel.desktop.pages.welcome import WelcomePage
from gbe_excel.desktop.pages.working import WorkingPage
from gbe_excel.desktop.result import Result
from gbe_excel.desktop.theme import Theme, registered_palette
from gbe_excel.desktop.worker import Task, Worker
from gbe_excel.errors import Choice, GbeError
from gbe_excel.options import Options
from gbe_excel.output import system
from gbe_excel.pipeline import Progress

SIZE, SMALLEST = (1120, 670), (1000, 500)


class Window(ttk.App):
    def __init__(self) -> None:
        super().__init__(APP_NAME, registered_palette(), iconphoto=None, className=APP_ID)
        self.withdraw()
        self.theme = theme = Theme(self)
        self.memory = Memory.load()
        self.jobs: list[Job] = []
        self.worker = Worker(self, self._tick)
        self._is_closing = False

        self._area = ttk.Frame(self)
        self._area.pack(fill="both", expand=True)
        self._switcher = Switcher(self._area, theme, self.show)
        self._notice = theme.card(self._area, colors.BAD)
        self._warning = theme.text(self._notice, "", "strong", colors.WHITE)
        self._warning.pack(fill="x")
        self._takes_drops = inputs.accept_drops(
            self, self._area, self.add, lambda over: self.page.highlight_drop(over)
        )
        self.page = Page(self._area, self)
        self.go_home()

        inputs.bind_keys(self, lambda: self.page, self.choose, self.close)
        self.report_callback_exception = lambda _kind, error, _traceback: self._stop(record(error))
        self.protocol("WM_DELETE_WINDOW", self.close)
        self.createcommand("::tk::mac::Quit", self.close)
        self.createcommand("::tk::mac::OpenDocument", lambda *files: self.add(files, open_results=True))
        self._appear()

    def add(self, sources: Sequence[str], open_results: bool = False) -> None:
        """Starts a new list of files, or lengthens the one being worked through."""
        options = Options(keep_workbook=self.memory.keep_workbook)
        added = [Job((source,), options, open_results) for source in sources]
        if added and not isinstance(self.page, WorkingPage):
            self.jobs = []
        if len(added) > 1:
            self._work(Task(f"{len(added)} files", partial(jobs.gather, added), self._gathered))
        elif added:
            self._begin(added)

    def choose(self) -> None:
        self.add(inputs.pick_files(self))

    def try_sample(self) -> None:
        self.add([str(places.sample_file())])

    def go_home(self) -> None:
        self._turn_to(WelcomePage(self._area, self, self._takes_drops))

    def refresh(self, result: Path) -> None:
        self.jobs = [Job((str(result),))]
        self.fill(self.jobs[0], Options(update=True))

    def separate(self, job: Job) -> None:
        self.jobs.remove(job)
        options = Options(keep_workbook=self.memory.keep_workbook)
        self._begin([Job((source,), options, job.opens_result) for source in job.sources])

    def fill(self, job: Job, options: Options) -> None:
        job.options = options
        self._run(job, partial(jobs.fill, job, options))

    def look(self, job: Job, options: Options, then: Callable[[Draft], None]) -> None:
        """Only the latest look counts, and only while the page that asked for it is on show."""
        page = self.page

        def looked(outcome: Draft | Failure | Cancelled) -> None:
            if page is not self.page or task.is_cancelled:
                return
            if isinstance(outcome, Draft):
                then(outcome)
            else:
                self._stop(outcome)

        self._notice.pack_forget()
        self.worker.cancel()
        self.worker.add(task := Task(job.name, lambda _: jobs.look(job, options), looked))

    def adjust(self, job: Job, draft: Draft, choice: Choice | None = None) -> None:
        from gbe_excel.desktop.pages.source import SourcePage  # brings NumPy, as DonePage does

        self._turn_to(page := SourcePage(self._area, self, job, draft))
        if choice:
            page.answer(choice)

    def cancel(self) -> None:
        self.worker.cancel()

    def close(self) -> None:
        """A run is cancelled and waited for, so that it leaves no half-written file."""
        self._is_closing = True
        self.withdraw()
        self.cancel()
        self._tick()

    def open(self, path: Path) -> None:
        self._hand_over(system.open_file, path)

    def show_in_folder(self, path: Path) -> None:
        self._hand_over(system.show_in_folder, path)

    def warn(self, sentence: str) -> None:
        self._warning.configure(text=sentence)
        self._notice.pack(fill="x", before=self.page)

    def show(self, job: Job) -> None:
        match job.outcome:
            case Result() as result:
                from gbe_excel.desktop.pages.done import DonePage

                self._turn_to(DonePage(self._area, self, job, result))
            case Draft() as draft:
                self.adjust(job, draft)
            case Failure() as failure:
                self._stop(failure)
            case _:
                self._turn_to(CancelledPage(self._area, self, job))
        if len(self.jobs) > 1:
            self._switcher.describe(self.jobs, job)
            self._switcher.pack(fill="x", before=self.page)

    def _appear(self) -> None:
        px, screen = self.theme.px, (self.winfo_screenwidth(), self.winfo_screenheight())
        width, height = (min(px(wanted), room - px(90)) for wanted, room in zip(SIZE, screen, strict=True))
        if sys.platform == "win32":  # otherwise the taskbar shows Python's icon
            ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(APP_ID)
        self.iconphoto(True, str(self.theme.icon))
        # Left to the system, it may begin so low on a small screen that its buttons are behind the taskbar.
        self.geometry(f"{width}x{height}+{px(45)}+{(screen[1] - px(90) - height) // 3}")
        self.minsize(min(width, px(SMALLEST[0])), min(height, px(SMALLEST[1])))
        self.deiconify()

    def _turn_to(self, page: Page) -> None:
        self._switcher.pack_forget()
        self._notice.pack_forget()
        self.page.destroy()
        self.page = page
        page.pack(fill="both", expand=True)
        page.first_focus.focus_set()

    def _gathered(self, outcome: list[Job] | Failure | Cancelled) -> None:
        if isinstance(outcome, list):
            self._begin(outcome)
        else:
            self._stop(outcome)

    def _begin(self, added: list[Job]) -> None:
        self.jobs += added
        for job in added:
            self._run(job, partial(jobs.begin, job))

    def _run(self, job: Job, work: Callable[[Progress], Result | Draft]) -> None:
        job.outcome = None
        self._work(Task(job.name, work, partial(self._finish, job)))

    def _work(self, task: Task[Any]) -> None:
        if not isinstance(self.page, WorkingPage):
            self._turn_to(WorkingPage(self._area, self))  # first, as drawing is slow beside a busy thread
        self.worker.add(task)
        self._tick()

    def _tick(self) -> None:
        tasks = self.worker.tasks
        if self._is_closing and not tasks:
            self.destroy()
        elif tasks and isinstance(self.page, WorkingPage):
            self.page.follow(tasks[0], len(tasks) - 1)

    def _finish(self, job: Job, outcome: Result | Draft | Failure | Cancelled) -> None:
        job.outcome = outcome
        if isinstance(outcome, Result):
            self.memory.add(outcome.output, None if job.is_sample else job.file, outcome.draft.is_result)
        if self._is_closing:
            return
        if not self.worker.tasks:
            waiting = (other for other in self.jobs if isinstance(other.outcome, Draft | Failure))
            self.show(next(waiting, job) if isinstance(outcome, Result) else job)
        if isinstance(outcome, Result) and job.opens_result:
            job.opens_result = False  # after an adjustment, the page is looked at first
            self.open(outcome.output)

    def _hand_over(self, action: Callable[[Path], None], path: Path) -> None:
        self._notice.pack_forget()
        self.update_idletasks()
        try:
            action(path)
        except GbeError as error:
            self.warn(error.problems[0].message)

    def _stop(self, outcome: Failure | Cancelled) -> None:
        if isinstance(outcome, Failure):
            self._turn_to(FailurePage(self._area, self, outcome))
        else:
            self.go_home()
