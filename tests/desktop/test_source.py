"""The page that shows the source: its questions, roles and options."""

import re

import openpyxl

from gbe_excel.sample import SURVEY

HEADER, *ROWS = (line.split(",") for line in SURVEY.splitlines())
WHOLE = "16 critics, 6 movies, 61 ratings"


def write(path, rows):
    path.write_text("\n".join(",".join(map(str, row)) for row in rows))
    return path


def survey_with(folder, spellings):
    return write(
        folder / "survey.csv", [[spellings.get(cell, cell) for cell in row] for row in [HEADER, *ROWS]]
    )


def adjust(app, source):
    app.fill(source)
    return app.click("Adjust")


def saved_ratings(path):
    book = openpyxl.load_workbook(path, data_only=True)
    return [row for row in book.worksheets[1].iter_rows(values_only=True) if row[0]]


def test_a_question_is_asked_above_the_source_and_answered_with_a_button(app, folder):
    words = app.fill(survey_with(folder, {"": "0"}), on_icon=True)
    assert "A question" in words and "--" not in words and app.opened == []
    assert "Burton" in app.drawn("cell") and app.control("Fill the blanks").instate(["disabled"])

    (problem,) = app.window.jobs[0].outcome.problems
    app.control(next(choice.label for choice in problem.choices if "missing" in choice.options)).focus_force()
    app.press("Return")
    assert app.counts() == WHOLE
    app.press("Return")
    app.settle()
    assert app.opened == [folder / "survey_predictions.xlsx"]


def test_unknown_words_are_settled_in_a_form(app, folder):
    source = survey_with(folder, {"1": "Yuck", "2": "Meh"})
    source.write_text(source.read_text().replace("Dan,,", "Dan,Zzz,"))
    app.fill(source)
    assert re.search("Give “.+” a number", app.click("Use these numbers"))

    app.type("“Yuck” counts as", "1")
    app.type("“Meh” counts as", "2,0")
    app.field("“Zzz” counts as").tk_focusNext().invoke()
    app.click("Use these numbers")
    assert app.counts() == WHOLE
    assert "= 2.279859" in app.click("Fill the blanks")


def test_a_fault_is_marked_in_the_source_and_the_mended_file_is_read_again(app, folder):
    (source := folder / "typo.csv").write_text(SURVEY.replace("Param,4,4", "Param,4,44"))
    words = app.fill(source)
    assert "C10" in words and "44" in words and "--" not in words
    table = app.table()
    fills = {
        table.itemcget(text, "text"): table.itemcget(text - 1, "fill") for text in table.find_withtag("cell")
    }
    assert fills["44"] != fills["4"]

    app.click("Open the file")
    assert app.opened == [source]
    source.write_text(SURVEY)
    app.click("Read it again")
    assert "typo_predictions.xlsx" in app.click("Fill the blanks")


def test_a_click_changes_a_role_the_counts_follow_and_undo_takes_it_back(app, workbook):
    adjust(app, workbook)
    app.click_in_table("Deadpool", "Skip")
    assert app.counts() == "16 critics, 5 movies, 52 ratings"
    assert app.drawn("label")[:4] == ["Critics", "Ratings", "Skipped", "Ratings"]
    app.click_in_table("10", "Skip")
    assert app.counts() == "15 critics, 5 movies, 49 ratings"

    app.click("Undo")
    app.click_in_table("Deadpool", "ratings")
    assert app.counts() == WHOLE


def test_a_click_on_the_done_page_starts_an_adjustment_that_escape_leaves(app, workbook):
    app.fill(workbook)
    app.click_in_table("Deadpool", "Skip")
    assert "5 movies" in app.words() and "Fill the blanks" in app.words()
    app.press("Escape")
    assert app.counts() == WHOLE and "Show in folder" in app.words()


def test_one_button_swaps_critics_and_movies(app, workbook):
    adjust(app, workbook)
    app.click("Swap critics and movies")
    assert app.counts() == "6 critics, 16 movies, 61 ratings" and app.drawn("label")[0] == "Movies"
    assert "_predictions (2).xlsx" in app.click("Fill the blanks")
    assert app.counts() == "6 critics, 16 movies, 61 ratings"


def test_the_keyboard_reaches_a_column_that_is_out_of_sight(app, folder):
    header = ["Critic", *(f"A very long title that runs to part {movie}" for movie in range(12))]
    rows = [
        [f"Person {row}", *((row * row + row * movie + movie) % 6 or "" for movie in range(12))]
        for row in range(9)
    ]
    adjust(app, write(folder / "wide.csv", [header, *rows]))
    assert any(cell.endswith("…") for cell in app.drawn("cell"))

    app.table().focus_force()
    app.press(*["Right"] * 12, "space")
    app.take("Skip")
    assert "11 movies" in app.words() and app.drawn("label")[-1] == "Skipped"


def test_several_scores_are_added_up_by_clicks(app, folder):
    scores = [
        [judge, entry, (j + e) % 5 + 1, (j * e + 2) % 5 + 1, (2 * j + e * e) % 5 + 1]
        for j, judge in enumerate(["Ann", "Bob", "Cy", "Di"])
        for e, entry in enumerate(["Kite", "Lamp", "Mill"])
    ]
    app.fill(write(folder / "fair.csv", [["Judge", "Entry", "Idea", "Build", "Rating"], *scores]))
    app.click_in_table("Idea", "Add it to the rating")
    app.type("From", "2")
    app.enter("to", "10")

    assert app.drawn("label") == ["Judges", "Entries", "In the total", "Skipped", "In the total"]
    app.click("Fill the blanks")
    ratings = saved_ratings(next(folder.glob("fair_predictions (2).xlsx")))
    assert ratings[1][:4] == ("Ann", 2, 4, 8)


def test_the_options_in_plain_words_reach_the_result(app, workbook, folder):
    adjust(app, workbook)
    app.type("Who rates", "taster")
    app.enter("What is rated", "dish")
    assert app.counts() == "16 tasters, 6 dishes, 61 ratings" and "Swap tasters and dishes" in app.words()
    app.click("The lowest number is the best")
    app.click("Hide the names of the tasters")
    assert app.control("A copy of mine").instate(["disabled"])
    app.click("Fill the blanks")

    ratings = saved_ratings(next(folder.glob("* (2).xlsx")))
    assert ratings[2][1:7] == (2, 1, 2, 3, 4, 3) and "Charley" not in str([ratings, app.digest()])


def test_a_wrong_scale_is_explained_and_can_be_taken_back(app, workbook):
    adjust(app, workbook)
    assert "The scale needs two numbers" in app.enter("to", "")
    app.enter("to", "3")
    assert app.control("Fill the blanks").instate(["disabled"])

    app.press("Control-z")
    assert app.field("to").get() == "5" and app.control("Fill the blanks").instate(["!disabled"])


def test_what_is_typed_counts_without_enter(app, workbook):
    adjust(app, workbook)
    app.type("Not rated is", "1; 2")
    app.click("Fill the blanks")
    assert app.counts() == "16 critics, 6 movies, 54 ratings"


def test_another_sheet_drops_what_was_said_about_the_first(app, workbook):
    book = openpyxl.load_workbook(workbook)
    sheet = book.create_sheet("Last {year")
    for row in (["Critic", "Up", "Jaws"], ["Ann", 4, 5], ["Bob", None, 3], ["Cy", 2, None]):
        sheet.append(row)
    book.save(workbook)
    adjust(app, workbook)
    app.click_in_table("Deadpool", "Skip")

    app.select(app.widgets("TCombobox")[0], "Last {year")
    assert app.counts() == "3 critics, 2 movies, 4 ratings"


def own_exports(folder):
    titles = ["Up", "Jaws", "Heat", "Alien", "Fargo", "Rocky"]
    return [
        write(
            folder / f"{name}.csv",
            [["Date", "Name", "Year", "Rating"]]
            + [
                [f"2026-01-0{n + 1}", title, 1990 + n, (n + shift) % 5 + 1]
                for n, title in enumerate(titles)
                if n != shift
            ],
        )
        for shift, name in enumerate(["Ann", "Bob", "Cy"])
    ]


def test_several_one_person_files_are_offered_as_one(app, folder, workbook):
    words = app.fill(*own_exports(folder), workbook)
    assert "Each of these 3 files holds one person's ratings" in words and "1 of 2 files done" in words
    assert app.counts() == "3 critics, 6 movies, 15 ratings"

    assert "2 of 2 files done" in app.click("Combine and fill")
    assert [row[0] for row in app.digest()[1:]] == ["Ann", "Bob", "Cy"]


def test_the_offer_to_combine_can_be_declined(app, folder):
    app.fill(*own_exports(folder))
    assert "3 of 3 files done" in app.click("Fill each file by itself")
    assert app.counts() == "1 critic, 5 movies, 5 ratings"


def test_every_control_fits_a_small_laptop(app, folder):
    app.fill(survey_with(folder, {"": "0"}))
    window = app.window
    assert window.winfo_width() <= 1366 and window.winfo_height() <= 768 - 90
    for control in app.widgets("TButton", "TCheckbutton", "TRadiobutton", "TEntry", "TMenubutton"):
        assert control.winfo_viewable() and control.winfo_height() >= control.winfo_reqheight()
        assert control.winfo_rooty() + control.winfo_height() <= window.winfo_rooty() + window.winfo_height()
    assert app.table().winfo_height() > 200


def test_a_file_that_cannot_be_opened_shows_why_and_no_options(app, folder):
    (source := folder / "torn.xlsx").write_bytes(b"PK\x03\x04 and no more")
    assert "Who rates" not in app.fill(source)
    (problem,) = app.window.jobs[0].outcome.problems
    (label,) = (label for label in app.widgets("TLabel") if label["text"] == problem.message)
    assert label.winfo_containing(label.winfo_rootx() + 300, label.winfo_rooty() + 5) is label


def test_a_guessed_encoding_can_be_corrected(app, folder):
    (source := folder / "klub.csv").write_bytes(SURVEY.replace("Burton", "Łukasz").encode("cp1250"))
    adjust(app, source)
    assert "£ukasz" in app.drawn("cell")
    app.select(app.widgets("TCombobox")[0], "Chinese, traditional")
    app.settle()
    app.select(app.widgets("TCombobox")[0], "Central European")
    assert "Łukasz" in app.drawn("cell")


def test_a_fault_in_a_far_column_is_brought_into_sight(app, folder):
    rows = [
        [f"Person {row}", *((row * row + row * movie + movie) % 5 + 1 for movie in range(20))]
        for row in range(9)
    ]
    rows[1][-1] = 44
    app.fill(write(folder / "far.csv", [["Critic", *(f"Film {movie}" for movie in range(20))], *rows]))
    assert "44" in app.drawn("cell")


def test_an_encoding_that_fits_is_chosen_with_a_button(app, folder):
    (source := folder / "dos.csv").write_bytes(SURVEY.replace("Burton", "Müller").encode("cp850"))
    app.fill(source)
    app.click("from DOS")
    assert "Müller" in app.drawn("cell") and app.counts() == WHOLE


def test_a_long_tables_columns_are_picked_in_turn(app, folder):
    lines = [
        f"5{place}.1234,Guest {guest},{1 + guest * place % 5}" for guest in range(6) for place in range(4)
    ]
    (source := folder / "places.csv").write_text("\n".join(["Leveys,Kuka,Arvo", *lines]))
    app.fill(source)
    for words in ("I will pick", '"Kuka"', '"Leveys"', '"Arvo"'):
        app.click(words)
    assert app.counts() == "6 critics, 4 movies, 24 ratings"
