import pytest

from benchmarks.orders import EFFECTS, words
from hireling.errors import UsageError
from hireling.runtime.vocabulary import GoalWords, Thing, broken_references, clashing_aliases, parse_goal


def parse(text):
    return parse_goal(text, words("workshop").goals, words("workshop").vocabulary)


def test_a_typed_goal_takes_its_defaults_and_prints_as_it_is_typed():
    goal = parse("make item=stone_axe")
    assert str(goal) == "make item=stone_axe count=1"
    assert parse(str(goal)) == goal
    assert words("workshop").goals["make"].describe(goal) == "Make 1 × stone axe"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mkae item=torch", "Did you mean 'make'"),
        ("make item=torhc", "Did you mean 'torch'"),
        ("make torch", "Give each parameter once"),
        ("make item=torch cuont=2", "Did you mean 'count'"),
        ("make item=torch count=nan", "a whole number from 1 to 1000"),
        ("reach item=torch", "needs a value for 'count'"),
        ("make item='torch", "Cannot read"),
    ],
)
def test_a_bad_typed_goal_is_explained(text, message):
    with pytest.raises(UsageError, match=message):
        parse(text)


def test_faults_in_a_vocabulary_are_found():
    vocabulary = {"fruit": {"pear": Thing(aliases=("Apple",), needs=("aple",)), "apple": Thing()}}
    assert clashing_aliases(vocabulary) == {"apple": ["fruit.pear", "fruit.apple"]}
    needs, kind = broken_references({"pick": GoalWords(parameters={"what": "friut"})}, vocabulary)
    assert "Did you mean 'apple'" in needs
    assert "Did you mean 'fruit'" in kind


@pytest.mark.parametrize("game", ["workshop", "realm"])
def test_the_bundled_words_are_sound(game):
    assert not clashing_aliases(words(game).vocabulary)
    assert words(game).goals.keys() <= EFFECTS.keys()
