"""What a workbook of format 1 looks like. It has no marks, so titles, labels and other names stand in."""

TITLES = {
    "summary": "Summary",
    "ratings": "MovieRatings",
    "predictions": "Predictions",
    "biases": "Biases",
    "recommendations": "Recommendations",
    "explain": "Explain",
    "details": "Details",
    "accuracy": "Accuracy",
    "personalized": "Personalized",
    "factors": "Factors",
    "notes": "Notes",
    "original": "Original",
}
ANCHORS = {"summary": "overall_check", "ratings": "ratings", "biases": "mu", "factors": "fitted_mu"}

# How the first row of a renamed sheet begins. Predictions is known by its place instead.
_HEADED = ("recommendations", "explain", "details", "accuracy", "personalized", "notes")
OPENINGS = [
    ("details", ["Critic", "Movie", "Rated or predicted"]),
    *((key, [TITLES[key]]) for key in _HEADED),
]
TAB_COLOURS = dict.fromkeys(["predictions", *_HEADED], "1B7F8C") | {"notes": "66727F", "original": "66727F"}
CHART_COUNTS = dict.fromkeys(TITLES, 0) | {"biases": 2, "explain": 1, "accuracy": 2}
PLAIN_CAPTIONS = ("Measured by the tool on ", "Live: each rating estimated from all the others")
ROOM = 20, 5  # for critics and for movies
TOP_PROPERTY = "gbe_excel top"
PICK_HEADER = r"Pick \d+"

# Each value stands directly right of its label, on the sheet with this key.
LABELS = {
    "lowest": ("summary", "Lowest rating"),
    "highest": ("summary", "Highest rating"),
    "critic_damping": ("summary", "Critic damping"),
    "movie_damping": ("summary", "Movie damping"),
    "fewest_to_recommend": ("summary", "Fewest ratings to recommend"),
    "few_below": ("summary", "Flag as few ratings below"),
    "chosen_critic": ("explain", "Choose a critic"),
    "chosen_movie": ("explain", "Choose a movie"),
}

SURE_NAMES = {"overall_check", "ratings", "b_u", "b_i", "fewest_to_recommend", "few_below"}
_SIDE_NAMES = (
    *("{}s", "{}_before", "{}_choices", "{}_count", "{}_damping", "{}_key", "{}_rated", "{}_total"),
    *("{}_taste", "{}_variance", "fitted_{}s", "fitted_{}_bias", "listed_{}"),
)
NAMES = {
    *SURE_NAMES,
    *("mu", "lowest", "highest", "blank_count", "rating_count", "movie_priority", "list_in_order"),
    *("fit_status", "fitted_mu", "range_multiplier"),
    *(name.format(side) for name in _SIDE_NAMES for side in ("critic", "movie")),
}
