"""The sample survey: 16 critics and 6 movies, from the CUNY DATA 607 course workbook."""

from datetime import datetime
from pathlib import Path

from gbe_excel.core.stored import RATINGS_SHEET

FILE_NAME = "MovieRatings.xlsx"
COURSE_EXAMPLE = ("Param", "PitchPerfect2")
SURVEY = """\
Critic,CaptainAmerica,Deadpool,Frozen,JungleBook,PitchPerfect2,StarWarsForce
Burton,,,,4,,4
Charley,4,5,4,3,2,3
Dan,,5,,,,5
Dieudonne,5,4,,,,5
Matt,4,,2,,2,5
Mauricio,4,,3,3,4,
Max,4,4,4,2,2,4
Nathan,,,,,,4
Param,4,4,1,,,5
Parshu,4,3,5,5,2,3
Prashanth,5,5,5,5,,4
Shipra,,,4,5,,3
Sreejaya,5,5,5,4,4,5
Steve,4,,,,,4
Vuthy,4,5,3,3,3,
Xingjia,,,5,5,,
"""


def write_sample(path: Path) -> None:
    import xlsxwriter

    header, *rows = (line.split(",") for line in SURVEY.splitlines())
    with xlsxwriter.Workbook(path, {"strings_to_numbers": True}) as book:
        book.set_properties({"created": datetime(2027, 1, 1)})  # the same bytes on every run
        sheet = book.add_worksheet(RATINGS_SHEET)
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, row)
        sheet.set_column(0, len(header) - 1, 15)
