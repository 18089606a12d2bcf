"""The table of methods. Each says whether it applies to a job, by the attempts that it offers.

Within a round they take their turns in the order of `METHODS`.
"""

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from sprague.core import allowances
from sprague.core.columns import common_kind
from sprague.core.engine import FREE, Cost, Engine, Unsuited
from sprague.core.limits import fits_memory, within_time
from sprague.core.play import Policy
from sprague.core.positions import OTHER, Sum, as_piles
from sprague.solving.inquiry import Answered, Inquiry
from sprague.solving.jobs import ONE_BY_ONE, Each
from sprague.solving.move_jobs import NextMove
from sprague.solving.race import Attempt
from sprague.solving.sizes import has_a_form, has_few_piles, is_long, is_vast

_Offers: TypeAlias = Iterator[Attempt[Answered[Any]]]
_Inquiry: TypeAlias = Inquiry[Any]

_OWN_ENGINE = "the game's own engine"
# With fewer piles, a law of just so many is the likelier.
_FEWEST_FOR_A_WHOLE_LAW = 4


def _priced(name: str, inquiry: _Inquiry, engine: Engine, cost: Cost) -> Attempt[Answered[Any]]:
    """An engine that knows its cost. One that cannot be afforded runs last, only to say so."""
    price = cost.seconds + cost.memory * allowances.BYTE if fits_memory(cost.memory) else math.inf
    if not within_time(cost.seconds):
        price = math.inf
    return Attempt(
        name,
        inquiry.asking(engine),
        price=lambda: price,
        forecast=lambda: price,
        least_turn=allowances.OVER_ESTIMATE * price + allowances.STRUCTURE,
        is_counted=True,
        is_open_ended=False,
    )


def _of_a_law(
    name: str, inquiry: _Inquiry, seek: Callable[[], Engine | None]
) -> Attempt[Answered[Any]]:
    return Attempt(
        name,
        inquiry.asking_law(seek),
        price=inquiry.job.work_by_law,
        least_turn=allowances.LEAST_LAW_TURN,
    )


def _of_a_known_law(name: str, inquiry: _Inquiry, law: Engine) -> Attempt[Answered[Any]]:
    """A law tries the options itself where it can do no better."""
    inquiry.known_laws.append(law)
    price = inquiry.job.work_by_law()
    # A small position gets the basis that it would have got first, while that costs little.
    has_computed_much = inquiry.engines.ledgers[inquiry.job.kind].total > allowances.BESIDE_A_LAW
    if inquiry.job.is_small and not has_computed_much:
        price = max(price, allowances.STRUCTURE)
    return Attempt(
        name,
        inquiry.asking(law),
        price=lambda: price,
        least_turn=allowances.KNOWN_LAW_TURN,
        supersedes=ONE_BY_ONE,
    )


def _own_engines(inquiry: _Inquiry) -> _Offers:
    job = inquiry.job
    for engine in filter(job.suits, inquiry.engines.own):
        if (cost := job.cost(engine)) != FREE and not job.is_at_hand(engine):
            yield _priced(_OWN_ENGINE, inquiry, engine, cost)
        elif inquiry.policy is Policy.GUESS and inquiry.has_few_piles:
            yield Attempt(
                _OWN_ENGINE, inquiry.asking(engine), least_turn=allowances.BEFORE_GUESSING
            )
        else:
            yield Attempt(_OWN_ENGINE, inquiry.asking(engine), plans_itself=True)


def _at_hand(inquiry: _Inquiry) -> _Offers:
    for engine in filter(inquiry.job.is_at_hand, inquiry.engines.in_use(inquiry.job.kind)):
        yield Attempt("what is known", inquiry.asking(engine), plans_itself=True)


def _known_laws(inquiry: _Inquiry) -> _Offers:
    for law in filter(inquiry.job.suits_law, inquiry.laws.proved_for(inquiry.part)):
        yield _of_a_known_law("the proved law", inquiry, law)


def _current_conjectures(inquiry: _Inquiry) -> _Offers:
    """Once a question rests on a conjecture, sure methods for its other parts gain nothing."""
    in_use = filter(inquiry.laws.is_in_use, inquiry.laws.guessed_for(inquiry.part))
    for law in filter(inquiry.job.suits_law, in_use):
        yield _of_a_known_law("the conjecture", inquiry, law)


def _earlier_conjectures(inquiry: _Inquiry) -> _Offers:
    for law in inquiry.laws.guessed_for(inquiry.part):
        if law not in inquiry.known_laws and inquiry.job.suits_law(law):
            attempt = _of_a_known_law("the conjecture", inquiry, law)
            yield replace(attempt, is_guess=True, defers=True)


def _quotient(inquiry: _Inquiry) -> _Offers:
    quotients = inquiry.engines.quotients
    if quotients and quotients.applies(inquiry.part):
        is_promising = quotients.is_promising(inquiry.part)
        yield Attempt(
            "a misère quotient",
            inquiry.asking_law(functools.partial(quotients.engine_for, inquiry.part)),
            price=lambda: 0 if is_promising else allowances.UNLIKELY_QUOTIENT,
            least_turn=allowances.LEAST_QUOTIENT_TURN,
        )


def _nim_like_sums(inquiry: _Inquiry) -> _Offers:
    position, engines = inquiry.part, inquiry.engines
    if type(position) is not Sum or engines.quotients is None or len(position.parts) < 2:
        return
    if common_kind(position.parts) != OTHER and has_few_piles(engines.ruleset, position.parts[0]):
        seek = functools.partial(inquiry.laws.nim_like, position)
        price = 0 if inquiry.laws.is_nim_like(position) else allowances.LAWS
        yield replace(_of_a_law("a proof of tameness", inquiry, seek), price=lambda: price)


def _parts(inquiry: _Inquiry, *, of_large: bool) -> _Offers:
    """The planner answers for each part, under budgets of its own."""
    finder = inquiry.engines.parts
    if finder and inquiry.job.may_be_lucky and finder.comes_first(inquiry.part) == of_large:

        def run() -> Answered[Any]:
            engine = finder.engine_for(inquiry.part, inquiry.policy)
            if engine is None or not inquiry.job.suits(engine):
                raise Unsuited
            return inquiry.ask(engine)

        yield Attempt("independent parts", run, plans_itself=True)


def _local_moves(inquiry: _Inquiry, *, is_known: bool) -> _Offers:
    """Where the board hardly splits, a search is as good, and this is only a long shot."""
    finder, part, job = inquiry.engines.parts, inquiry.part, inquiry.job
    if finder is None or not job.may_be_lucky or job.shape or not finder.may_be_local(part):
        return
    if (finder.local(part, reads=False) is not None) != is_known:
        return

    def asking(*, is_promising: bool) -> Callable[[], Answered[Any]]:
        def seek() -> Engine | None:
            found = finder.local(part, reads=True)
            return found and (found.promising if is_promising else found.long_shot)

        def run() -> Answered[Any]:
            answered = inquiry.asking_law(seek)()
            inquiry.engines.latest_local = answered.engine
            return answered

        return run

    price = 0 if is_known or is_vast(part) else allowances.COMPILING
    turn = allowances.LOCAL_MOVES
    yield Attempt("local moves", asking(is_promising=True), lambda: price, least_turn=turn)
    yield Attempt(
        "the components of the board",
        asking(is_promising=False),
        price=lambda: math.inf,
        least_turn=allowances.STRUCTURE,
        long_shot=allowances.LONG_SHOT,
    )


def _tables(inquiry: _Inquiry) -> _Offers:
    job = inquiry.job
    for box in inquiry.engines.boxes_around(job.part, job.kind) if job.takes_tables else ():
        shape = job.shape or box.box_around(job.part)
        if 0 not in shape and box.tabulates(shape, needs_value=job.needs_value):
            is_filled = box.holds_box(shape, needs_value=job.needs_value)
            cost = FREE if is_filled else box.box_cost(shape, needs_value=job.needs_value)
            seconds = cost.seconds + job.work_on_a_table(inquiry.search)
            yield _priced(box.tabulator.name, inquiry, box, cost._replace(seconds=seconds))


def _structure(inquiry: _Inquiry) -> _Offers:
    if inquiry.has_few_piles:
        seek = functools.partial(inquiry.laws.by_structure, inquiry.part)
        yield _of_a_law("the structure of its moves", inquiry, seek)


def _period(inquiry: _Inquiry) -> _Offers:
    if (least := inquiry.laws.least_work_for_a_period(inquiry.part)) is not None:
        seek = functools.partial(inquiry.laws.by_period, inquiry.part)
        price = least + inquiry.job.work_by_law()
        attempt = _of_a_law("a period", inquiry, seek)
        yield replace(attempt, price=lambda: price, least_turn=allowances.STRUCTURE, is_proof=True)


def _law_for_all_parameters(inquiry: _Inquiry) -> _Offers:
    """Its search could not go on after a stop. So it has one turn, after any likely rival."""
    if inquiry.has_few_piles and inquiry.laws.has_large_parameters(inquiry.part):
        seek = functools.partial(
            inquiry.laws.for_all_parameters, inquiry.part, needs_value=inquiry.job.needs_value
        )
        attempt = _of_a_law("a law for all parameters", inquiry, seek)
        yield replace(attempt, least_turn=allowances.LAW, is_proof=True, defers=True)


def _seeking_for_piles(inquiry: _Inquiry, *, may_guess: bool) -> Callable[[], Engine]:
    """The first law found may tell only who wins. Then one of the values is sought, if needed."""

    def seek() -> Engine:
        law = inquiry.laws.of_piles(inquiry.part, may_guess=may_guess, values=False)
        if law.gives_values or not inquiry.job.needs_value:
            return law
        if inquiry.job.suits_law(law) and law.loses(inquiry.part):
            return law
        return inquiry.laws.of_piles(inquiry.part, may_guess=may_guess, values=True)

    return seek


def _law_of_piles(inquiry: _Inquiry) -> _Offers:
    if inquiry.has_few_piles and not inquiry.laws.is_octal(inquiry.part):
        seek = _seeking_for_piles(inquiry, may_guess=False)
        attempt = _of_a_law("a proved law", inquiry, seek)
        # A family has an engine of its own because it has no law, most often.
        attempt = replace(attempt, is_proof=True, defers=bool(inquiry.engines.own))
        # With many piles it is unlikely, and follows the law of whole positions.
        if len(as_piles(inquiry.part) or ()) > _FEWEST_FOR_A_WHOLE_LAW:
            price = max(attempt.price(), allowances.WHOLE_LAW_BESIDE_A_SEARCH)
            attempt = replace(attempt, price=lambda: price)
        yield attempt


def _of_whole_positions(name: str, inquiry: _Inquiry, *, may_guess: bool) -> Attempt[Answered[Any]]:
    """Its search could not go on after a stop. So it has one turn, after any likely rival."""

    @functools.cache
    def price() -> float:
        has_few = len(as_piles(inquiry.part) or ()) in range(1, _FEWEST_FOR_A_WHOLE_LAW)
        if has_few and not inquiry.laws.has_long_parameters:
            return allowances.UNLIKELY_WHOLE_LAW
        if inquiry.search.price > allowances.UNASKED:
            return 0
        return allowances.WHOLE_LAW_BESIDE_A_SEARCH

    def seek() -> Engine | None:
        _leave_a_move_to_the_core(inquiry)
        return inquiry.laws.of_whole_positions(inquiry.part, may_guess=may_guess)

    attempt = _of_a_law(name, inquiry, seek)
    return replace(attempt, price=price, least_turn=allowances.WHOLE_LAW, defers=True)


def _may_have_whole_law(inquiry: _Inquiry) -> bool:
    """Of many long parts, each that needs a law finds it when it is asked alone."""
    is_one_of_many = isinstance(inquiry.job, Each) and not inquiry.has_few_piles
    is_lone = inquiry.job.may_be_lucky and has_a_form(inquiry.part) and not is_one_of_many
    return is_lone and inquiry.laws.may_cover_whole_positions and not inquiry.known_laws


def _law_of_whole_positions(inquiry: _Inquiry) -> _Offers:
    has_many = len(as_piles(inquiry.part) or ()) >= _FEWEST_FOR_A_WHOLE_LAW
    if _may_have_whole_law(inquiry) and (has_many or is_long(inquiry.part)):
        attempt = _of_whole_positions("a proved law of whole positions", inquiry, may_guess=False)
        yield replace(attempt, is_proof=True)


def _beside_known_laws(inquiry: _Inquiry, search: Attempt[Answered[Any]]) -> Attempt[Answered[Any]]:
    return replace(search, longest_opening=0) if inquiry.known_laws else search


def _after_tables(inquiry: _Inquiry, search: Attempt[Answered[Any]]) -> Attempt[Answered[Any]]:
    """Raises a search's price to that of the cheapest table, which is faster on a whole box."""
    prices = [table.price() for table in _tables(inquiry) if table.price() < math.inf]
    return replace(search, price=lambda: max(search.price(), min(prices, default=0)))


def _compiled_search(inquiry: _Inquiry, *, is_ready: bool) -> _Offers:
    compiled, part = inquiry.engines.compiled, inquiry.part
    if not (compiled and inquiry.job.takes_searches and compiled.is_ready(part) == is_ready):
        return
    if compiled.applies(part, needs_value=False) and (
        is_ready or inquiry.search.fits_when_compiled
    ):
        search = inquiry.search.compiled(compiled, inquiry.asking(compiled), is_ready=is_ready)
        if inquiry.job.shape and not is_ready:
            search = _after_tables(inquiry, search)
        yield _beside_known_laws(inquiry, search)


def _data_sweep(inquiry: _Inquiry) -> _Offers:
    sweep, job = inquiry.engines.data_sweep, inquiry.job
    if not (sweep and job.takes_searches and sweep.applies(job.part, needs_value=False)):
        return
    has_tables = bool(inquiry.engines.boxes_around(job.part, job.kind))
    if not (has_tables and job.shape):
        yield from inquiry.search.swept(sweep, inquiry.asking(sweep), has_tables=has_tables)


def _plain_search(inquiry: _Inquiry) -> _Offers:
    if (search := inquiry.engines.search) and inquiry.job.takes_searches:
        yield _beside_known_laws(inquiry, inquiry.search.plain(search, inquiry.asking(search)))


def _small_options_first(inquiry: _Inquiry) -> _Offers:
    job, search = inquiry.job, inquiry.engines.search
    is_outcome = job.takes_searches and job.may_be_lucky and not job.needs_value
    if search and is_outcome and inquiry.search.is_a_long_shot:
        yield inquiry.search.smallest_first(search, inquiry.asking(search))


def _piecemeal(inquiry: _Inquiry) -> _Offers:
    if attempt := inquiry.job.piecemeal():
        ask, job = attempt.run, inquiry.job
        if isinstance(job, Each):
            with_largest = functools.cache(
                lambda: job.work_one_by_one(inquiry.search) + _least_price(inquiry)
            )
            attempt = replace(attempt, price=with_largest, forecast=with_largest)
        yield replace(attempt, run=functools.partial(_put_together, inquiry, ask))


def _put_together(inquiry: _Inquiry, ask: Callable[[], Any]) -> Answered[Any]:
    _leave_a_move_to_the_core(inquiry)
    return Answered(ask(), None)


def _leave_a_move_to_the_core(inquiry: _Inquiry) -> None:
    """Raise Unsuited if a large position is another game's, which tries the same methods."""
    finder, part = inquiry.engines.parts, inquiry.part
    if finder and isinstance(inquiry.job, NextMove) and finder.comes_first(part):
        engine = finder.engine_for(part, inquiry.policy)
        if engine and engine.is_same_game:
            raise Unsuited


def _least_price(inquiry: _Inquiry) -> float:
    """Of computing the job's largest part alone."""
    job, engines = inquiry.job, inquiry.engines
    if (
        not inquiry.has_few_piles
        or engines.at_hand(job.part, job.kind, job.needs_value) is not None
    ):
        return 0
    tables = [*filter(job.suits, engines.own), *engines.boxes_around(job.part, job.kind)]
    prices = [own.cost(job.part, needs_value=job.needs_value).seconds for own in tables]
    searching = inquiry.search.price if engines.search else math.inf
    return min([searching / allowances.SPEED_UP_WHEN_COMPILED, *prices])


def _conjectures(inquiry: _Inquiry) -> _Offers:
    attempts = []
    if inquiry.has_few_piles:
        seek = _seeking_for_piles(inquiry, may_guess=True)
        attempts.append(_of_a_law("a conjecture", inquiry, seek))
    if _may_have_whole_law(inquiry):
        whole = _of_whole_positions("a conjecture on whole positions", inquiry, may_guess=True)
        is_likelier = is_long(inquiry.part) or inquiry.laws.has_long_parameters
        attempts.insert(0 if is_likelier else len(attempts), whole)
        for plain in (False, True):
            split = functools.partial(inquiry.laws.of_a_split, inquiry.part, plain=plain)
            attempt = replace(_of_a_law("a conjectured split", inquiry, split), price=whole.price)
            attempts.insert(len(attempts) * plain, replace(attempt, least_turn=allowances.SPLIT))
        if inquiry.laws.has_opening(inquiry.part):
            seek = functools.partial(inquiry.laws.of_openings, inquiry.part)
            attempt = _of_a_law("a conjecture on openings", inquiry, seek)
            attempt = replace(attempt, price=whole.price, least_turn=allowances.OPENING_LAW)
            attempts.insert(0 if is_likelier else 1, attempt)
    return (replace(attempt, is_guess=True, defers=True) for attempt in attempts)


class Row(NamedTuple):
    """A method joins at the round `start`, if the question's policy allows what it rests on."""

    name: str
    start: float
    policy: Policy
    offer: Callable[[_Inquiry], _Offers]
    # Whether the work of the game's earlier questions brings its turn forward.
    takes_credit: bool = False


_FIRST, _READING, _LAWS = allowances.FIRST_ROUND, allowances.READING, allowances.LAWS
_COMPUTE, _PROVE, _GUESS = Policy

METHODS = (
    Row("own", _FIRST, _COMPUTE, _own_engines),
    Row("at hand", _FIRST, _COMPUTE, _at_hand),
    Row("known law", _FIRST, _PROVE, _known_laws),
    Row("current conjecture", _FIRST, _GUESS, _current_conjectures),
    Row("nim-like sums", _FIRST, _PROVE, _nim_like_sums, True),
    Row("quotient", _FIRST, _COMPUTE, _quotient, True),
    Row("parts of a large position", _FIRST, _COMPUTE, functools.partial(_parts, of_large=True)),
    Row("known local moves", _FIRST, _PROVE, functools.partial(_local_moves, is_known=True)),
    Row("data sweep", _READING, _COMPUTE, _data_sweep, True),
    Row("parts", _READING, _COMPUTE, functools.partial(_parts, of_large=False), True),
    Row(
        "local moves",
        allowances.STRUCTURE,
        _PROVE,
        functools.partial(_local_moves, is_known=False),
        True,
    ),
    Row("tables", _READING, _COMPUTE, _tables, True),
    Row("period", allowances.STRUCTURE, _PROVE, _period, True),
    Row("structure", allowances.STRUCTURE, _PROVE, _structure, True),
    Row("law for all parameters", _LAWS, _PROVE, _law_for_all_parameters, True),
    Row("law of whole positions", _LAWS, _PROVE, _law_of_whole_positions, True),
    Row("law of piles", _LAWS, _PROVE, _law_of_piles, True),
    Row("compiled", _FIRST, _COMPUTE, functools.partial(_compiled_search, is_ready=True)),
    Row(
        "to compile",
        allowances.COMPILING,
        _COMPUTE,
        functools.partial(_compiled_search, is_ready=False),
        True,
    ),
    Row("earlier conjecture", allowances.COMPILING, _GUESS, _earlier_conjectures),
    Row("search", _FIRST, _COMPUTE, _plain_search),
    Row("small options first", 2 * _LAWS, _PROVE, _small_options_first),
    Row("piecemeal", _FIRST, _COMPUTE, _piecemeal),
    Row("conjecture", _LAWS, _GUESS, _conjectures),
)
# After a refusal, these say whether a guess would answer.
GUESSING = tuple(row for row in METHODS if row.policy is _GUESS or row.name.startswith("parts"))
