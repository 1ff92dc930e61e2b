"""The findings on Summary, as sentences over the ranking."""

from gbe_excel.core.numerals import as_displayed
from gbe_excel.models.picks import NO_MOVIE
from gbe_excel.workbook.content import Side
from gbe_excel.workbook.live import Live, counted, fixed, is_number, joined, size_of, when
from gbe_excel.workbook.workings import Workings


def findings(workings: Workings) -> dict[str, Live | str]:
    """By label."""
    content, standings, (critics, movies) = workings.content, workings.standings, workings.content.sides

    def about(label: str, side: Side, who: Live, key: str, wording: tuple[str, str], otherwise: str) -> Live:
        name, figure, rated = (
            standings.figure(f"{label}, {column}", side, column, who) for column in ("name", key, "rated")
        )
        count = workings.desk.figure(f"Ranking: {label}, in words", counted(rated))
        shown = size_of(figure) if key == "harshness" else figure
        if side.names[0].isdigit():
            name = joined(side.noun.title + " ", name)
        sentence = joined(name, wording[0], fixed(shown, 2), wording[1], count, ".")
        return when(is_number(figure), sentence, content.say(otherwise))

    scores, nobody = (" scores ", ", from "), "No {critic} with enough ratings stands out."
    best = about(
        "the best", movies, standings.best, "score", scores, "Nothing has enough ratings for a place."
    )
    found: dict[str, Live | str] = {
        "Best liked": joined(best, " ", standings.verdict),
        "Least liked": about(
            "the worst", movies, standings.worst, "score", scores, "Too few have a place to say."
        ),
        "Most divisive": about(
            "the most divisive",
            movies,
            standings.most_divisive,
            "spread",
            (" has the widest spread: typically ", " from its average, over "),
            "Nothing with enough ratings divides opinion.",
        ),
        "Harshest {critic}": about(
            "the harshest",
            critics,
            standings.most(-1),
            "harshness",
            (" rates ", " below the scores, over "),
            nobody,
        ),
        "Most generous {critic}": about(
            "the most generous",
            critics,
            standings.most(1),
            "harshness",
            (" rates ", " above the scores, over "),
            nobody,
        ),
    }
    if evaluation := content.evaluation:
        measured = workings.desk.figure("Accuracy, as measured", Live("", evaluation.summary))
        found["How far to trust it"] = joined(when(workings.is_unedited, "", "Before your edits: "), measured)
        if evaluation.personalized_wins and (pick := _first_pick(workings)):
            found["For example"] = pick
    return found


def _first_pick(workings: Workings) -> str:
    content, model = workings.content, workings.content.taste_model
    assert model
    picks = workings.personal_picks[:, 0]
    critic = (
        content.example[0] if picks[content.example[0]] != NO_MOVIE else int((picks != NO_MOVIE).argmax())
    )
    if picks[critic] == NO_MOVIE:
        return ""
    name, title = content.critics.names[critic], content.movies.names[picks[critic]]
    estimate = as_displayed(model.predict(name, title), 2)
    return (
        f"{content.title('personalized')} picks {title} for {content.critics.noun.one} {name}, at {estimate}."
    )
