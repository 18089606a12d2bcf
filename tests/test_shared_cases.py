import pytest
from problem_rules import RULES, problem_game, tuples
from support import CASES, needs_cases, problems

pytestmark = needs_cases


@pytest.mark.parametrize("judge", ["haoi2015", "cf282d"])
def test_judge_files(sprague, judge):
    inputs = sorted((CASES / judge).glob("*.in"))
    assert inputs
    for path in inputs:
        result = sprague("judge", judge, stdin=path.read_bytes())
        assert result.out.split() == path.with_suffix(".out").read_text().split(), path


def test_every_problem_has_a_rule():
    assert set(problems()) == set(RULES)


@pytest.mark.parametrize("name", RULES)
def test_plain_rule_reproduces_the_checks(name):
    problem = problems()[name]
    game = problem_game(problem)
    for check in problem["checks"]:
        position = tuples(check["position"])
        if "grundy" in check:
            assert game.grundy(position) == check["grundy"], position
        else:
            assert game.outcome(position) == check["outcome"], position
