"""Writes FilmClub.xlsx beside this script: a club's own sheet, with invented members, films and ratings."""

import random
from datetime import datetime
from pathlib import Path

import xlsxwriter

MEMBERS = ["Amara", "Bjorn", "Carmen", "Dmitri", "Esther", "Farid", "Grace", "Hiro"]
FILMS = [
    ("The Lighthouse Keeper's Cat", 1962, "Slow start, lovely ending"),
    ("Nine Trains to Lisbon", 2014, "Everyone wanted pastries afterwards"),
    ("Paper Moons of Saturn", 1979, "The effects have aged, the story has not"),
    ("A Winter in Okinawa", 2003, ""),
    ("Last Orders at the Anchor", 1988, "Split the room"),
    ("The Cartographer", 2019, "Gorgeous to look at"),
    ("Borrowed Bicycles", 1954, ""),
    ("Static on Channel Four", 1997, "Too long by half an hour"),
    ("My Aunt the Astronaut", 2021, "Bring the children next time"),
    ("Salt and Thunder", 1971, "Projector trouble in the last reel"),
    ("The Quiet Floor", 2008, ""),
    ("Seven Lemons", 1993, "We argued until midnight"),
    ("Midnight at the Laundromat", 2016, "Best soundtrack so far"),
    ("Harvest of Kites", 1984, ""),
]
HEADER_ROW, FIRST_MEMBER_COLUMN = 2, 3
ABSENT_SHARE = 0.25


def write_club(path: Path) -> None:
    chance = random.Random(11)
    generosity = [chance.gauss(0, 0.45) for _ in MEMBERS]
    with xlsxwriter.Workbook(path) as book:
        book.set_properties({"created": datetime(2027, 1, 1)})  # the same bytes on every run
        sheet = book.add_worksheet("Films")
        header = book.add_format(
            {"bold": True, "font_color": "white", "bg_color": "#7A2E3B", "align": "center"}
        )
        centred = book.add_format({"align": "center"})
        average = book.add_format(
            {"num_format": "0.0", "bold": True, "align": "center", "bg_color": "#F6E9EB"}
        )
        sheet.write(0, 0, "Thursday Film Club", book.add_format({"bold": True, "font_size": 16}))
        sheet.write_row(HEADER_ROW, 0, ["Film", "Year", "Host", *MEMBERS, "Average", "Comments"], header)
        for number, (film, year, comment) in enumerate(FILMS):
            row, host, quality = HEADER_ROW + 1 + number, number % len(MEMBERS), chance.gauss(3.4, 0.7)
            ratings = [
                min(max(round(quality + lean + chance.gauss(0, 0.55)), 1), 5)
                if member == host or chance.random() > ABSENT_SHARE
                else None
                for member, lean in enumerate(generosity)
            ]
            given = [rating for rating in ratings if rating]
            sheet.write(row, 0, film)
            sheet.write_row(row, 1, [year, MEMBERS[host], *ratings], centred)
            column = FIRST_MEMBER_COLUMN + len(MEMBERS)
            sheet.write_formula(
                row, column, f"=AVERAGE(D{row + 1}:K{row + 1})", average, sum(given) / len(given)
            )
            sheet.write(row, column + 1, comment)
        sheet.set_column("A:A", 29)
        sheet.set_column("B:L", 9)
        sheet.set_column("M:M", 38)
        sheet.freeze_panes(HEADER_ROW + 1, 1)

        rota = book.add_worksheet("Rota")
        rota.write_row(0, 0, ["Month", "Host", "Snacks"], header)
        for row, month in enumerate(["January", "February", "March"], 1):
            rota.write_row(row, 0, [month, MEMBERS[row + 4], MEMBERS[row]])
        rota.set_column("A:C", 14)


if __name__ == "__main__":
    write_club(Path(__file__).with_name("FilmClub.xlsx"))
