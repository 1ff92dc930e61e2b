"""Writes ScienceFair.xlsx beside this script: invented judges and entries, four judges to an entry."""

import random
from datetime import datetime
from pathlib import Path

import xlsxwriter

# How far each judge's scores lie from a fair one.
JUDGES = {
    "Ms Alder": -1.6, "Mr Birch": 0.2, "Dr Cedar": 1.3, "Ms Dogwood": -0.3, "Mr Elm": 0.9,
    "Dr Fir": -1.1, "Ms Hazel": 0.0, "Mr Juniper": 1.5, "Dr Larch": -0.6, "Ms Maple": 0.4,
}  # fmt: skip
ENTRIES = (
    "Algae as fuel", "Bridges of pasta", "Counting moths", "Do plants hear?", "Echoes in the gym",
    "Filtering rainwater", "Glue from milk", "Hot compost", "Ice on the roads", "Jet of a bottle rocket",
    "Kites and lift", "Lemon batteries", "Memory and music", "Noise in the library", "Orbits on a trampoline",
    "Paper that folds", "Quiet propellers", "Rust race", "Solar oven", "Tides in a tray",
)  # fmt: skip

chance = random.Random(4)
with xlsxwriter.Workbook(Path(__file__).with_name("ScienceFair.xlsx")) as book:
    book.set_properties({"created": datetime(2027, 1, 1)})  # the same bytes on every run
    sheet = book.add_worksheet("Scores")
    sheet.write_row(0, 0, ["Judge", "Entry", "Score (1-10)"], book.add_format({"bold": True}))
    sheet.set_column(0, 2, 24)
    row = 0
    for entry in ENTRIES:
        merit = chance.gauss(6.3, 1.2)
        for judge in sorted(chance.sample(list(JUDGES), 4)):
            score = round(merit + JUDGES[judge] + chance.gauss(0, 0.6))
            sheet.write_row(row := row + 1, 0, [judge, entry, min(max(score, 1), 10)])
