"""MovieRatings: the only data that formulas read, and the place to type unless the user has their own."""

from gbe_excel.workbook import theme
from gbe_excel.workbook.sheets.declaration import ENTRY, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Sheet


def write(sheet: Sheet, workings: Workings) -> None:
    content, ratings = workings.content, workings.shape.ratings
    workings.shape.write_ratings(sheet)
    sheet.book.define("ratings", ratings)
    if content.link_sheet:
        sheet.guide = content.say("The ratings as read from {Source}. Go on typing there.")
        sheet.refuse_typing(ratings, content.say("Type ratings on {Source}, as you always have."))
    else:
        sheet.validate(
            ratings,
            validate="decimal",
            criteria="between",
            minimum="=lowest",
            maximum="=highest",
            error_title="Not a rating",
            error_message=content.say(
                "Type a number on the scale set on {Summary}, or leave the cell blank."
            ),
        )
    cell = ratings.first
    sheet.highlight(
        ratings, f'IF(ISNUMBER({cell}),OR({cell}<lowest,{cell}>highest),{cell}<>"")', theme.FAILED
    )


SHEET = Declaration("ratings", "Your ratings. Change them or add to them here.", ENTRY, write)
