"""Coin turning: on a line, on a grid, and the array game."""

from sprague.catalogue.family import Entry, Family


def _coins(name: str, rules: str) -> Entry:
    return Entry(name, rules, "3 6 10", "named_line", (name,))


_ENTRIES = (
    Entry(
        "array:N",
        "On cells 1..N, pick a white cell x and flip x, 2x, ..., kx (HAOI 2015).",
        "2 3 40",
        "named_array",
        argument="1e9",
        small_argument="40",
    ),
    _coins("turning-turtles", "Turn a head, and at most one coin below it."),
    _coins("mock-turtles", "Turn a head, and at most two coins below it."),
    _coins("moebius", "Turn a head, and at most four coins below it."),
    _coins("mogul", "Turn a head, and at most six coins below it."),
    _coins("moidores", "Turn a head, and at most eight coins below it."),
    _coins("twins", "Turn a head, and one coin below it."),
    _coins("triplets", "Turn a head, and two coins below it."),
    _coins("ruler", "Turn a run of coins whose highest is a head."),
    _coins("turnips", "Turn three equally spaced coins whose highest is a head."),
    _coins("grunt", "Turn four symmetric coins, from coin 1 up to a head."),
    _coins("sym", "Turn any symmetric set of coins whose highest is a head."),
    Entry(
        "tartan:GAME,GAME",
        "The product of two coin-turning games, on a grid.",
        "3,4 6,2",
        "named_tartan",
        argument="ruler,ruler",
    ),
)
FAMILY = Family(__name__, "Coin turning", _ENTRIES)
