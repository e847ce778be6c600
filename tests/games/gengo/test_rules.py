import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hireling.games.gengo import hints, kana, puzzle
from hireling.games.gengo.game import Game
from hireling.games.gengo.schema import KANA, BadInput, Refused
from hireling.games.gengo.tables import dictionary, era_kanji, past_eras, rules
from tests.games.gengo.solver import RandomPlayer, joyo_answers


def new(money=2000, seed=0, scenario="reiwa"):
    game = Game.new("id", seed, scenario)
    game.state.money = money
    return game


def test_the_data_is_whole():
    assert sum(kanji.joyo for kanji in dictionary().values()) == 2136
    assert len(past_eras()) == 248
    assert sorted("".join(theme.kanji for theme in rules().themes)) == sorted(era_kanji())
    assert (era_kanji()["和"], era_kanji()["正"], era_kanji()["福"]) == ("わ", "しょう", "ふく")


def test_an_answer_is_new_and_made_of_old_kanji():
    for era in puzzle.possible_eras():
        assert era.kanji not in past_eras()
        assert set(era.kanji) <= set(era_kanji())
        assert len(era.reading) >= 3
    assert len({new(seed=seed, scenario="default").era for seed in range(100)}) > 95


def test_no_hint_holds_the_answer():
    for era in puzzle.possible_eras():
        text = " ".join(hints.interviews(era) + hints.cracker_marks(era))
        assert era.kanji not in text
        assert era.reading not in text


@given(st.integers(), st.integers(1, 30))
def test_every_challenge_has_three_joyo_answers(seed, day):
    challenge = {"on_reading": puzzle.challenge_reading(seed, day), "min_strokes": min(7 + day, 18), "answered": []}
    assert puzzle.min_strokes(day) == challenge["min_strokes"]
    assert len(joyo_answers(challenge)) >= 3


def test_days_pay_less_and_less():
    game, paid = new(money=0), []
    for _ in range(12):
        game.state.satiety, before = 50, game.state.money
        outcome = game.end_day()
        paid.append(outcome.money - before)
        assert outcome.satiety == 40
    assert paid == [2000, 1800, 1600, 1400, 1200, 1000, 800, 600, 400, 200, 0, 0]


def test_hunger_ends_the_game_and_tells_the_answer():
    game = new()
    assert [game.end_day().answer for _ in range(8)] == [None] * 7 + ["令和 (れいわ)"]
    assert game.state.status == "game_over"
    with pytest.raises(Refused, match="ended"):
        game.guess("令和", "れいわ")


def test_the_challenge_pays_once_for_each_right_kanji():
    game = new(money=0)
    game.state.challenge.on_reading = "かん"
    assert [game.answer(kanji).money for kanji in "観観干"] == [1000, 1000, 1000]
    with pytest.raises(Refused, match="No answers are left"):
        game.answer("館")
    game.end_day()
    game.state.challenge.on_reading = "かん"
    assert "on-reading" in game.answer("議").message
    assert game.answer("翰").correct  # not joyo


def test_food_fills_up_to_the_brim():
    game = new()
    game.buy("onigiri")
    game.buy("bento")
    assert (game.state.money, game.state.satiety) == (900, 80)
    assert [game.use(item).satiety for item in ("onigiri", "bento")] == [95, 100]
    with pytest.raises(Refused, match="You have no bento"):
        game.use("bento")


def test_each_senbei_has_its_own_hint_that_the_shop_does_not_mention():
    game = new()
    assert "hint" not in next(offer.label for offer in game.shop().items if offer.item == "senbei")
    for _ in range(3):
        game.buy("senbei")
    with pytest.raises(Refused, match="sold out"):
        game.buy("senbei")
    assert game.state.hints == []
    for _ in range(3):
        game.use("senbei")
    assert game.state.hints == hints.cracker_marks(game.era)
    assert "10 to 19 strokes" in game.state.hints[1]


def test_lamps_and_compasses_work_once_bought():
    game = new(money=15000)
    before = game.guess("永和", "えいわ")
    assert (before.lamps, before.compasses, before.satiety) == (None, None, 79)
    game.buy("hint_take")
    game.buy("hint_matsu")
    assert [game.guess(kanji, "あ").lamps for kanji in ("平成", "永和", "令和")] == [2, 4, 5]
    assert game.guess("鬱鬱", "えいわ").compasses == ["spinning", "spinning"]
    assert game.state.status == "playing"


@pytest.mark.parametrize(
    ("guess", "needles"),
    [
        ("あああ", ["S", "W"]),
        ("あおん", ["N", "E"]),
        ("あぎょ", ["E", "NW"]),
        ("あかを", ["SE", "N"]),
        ("あぃゎ", ["spinning", "spinning"]),
        ("あっ", ["NE", "still"]),
    ],
)
def test_compasses_point_across_the_gojuon_table(guess, needles):
    assert hints.compasses(guess, "れいわ") == needles


@pytest.mark.parametrize("reading", ["れいわ", "レイワ", "ﾚｲﾜ", "れイﾜ"])
def test_a_reading_may_be_in_any_kana(reading):
    assert re.fullmatch(f"{KANA}+", reading)
    assert new().guess("令和", reading).status == "cleared"


def test_half_width_voicing_joins_its_kana():
    assert kana.to_hiragana("ｹﾞﾝﾎﾟｳ") == "げんぽう"


@pytest.mark.parametrize(
    ("kanji", "reading"), [("令", "れい"), ("令和元", "れい"), ("ab", "れい"), ("令和", "reiwa"), ("令和", "あ" * 999)]
)
def test_a_malformed_guess_costs_nothing(kanji, reading):
    game = new()
    with pytest.raises(BadInput):
        game.guess(kanji, reading)
    assert game == new()


@given(st.from_regex(r"[\u3400-\u9fff]{2}", fullmatch=True), st.from_regex("[ぁ-ゖァ-ヶ]{1,16}", fullmatch=True))
def test_any_well_formed_guess_gets_a_reading_of_the_instruments(kanji, reading):
    game = new(money=15000)
    game.buy("hint_take")
    game.buy("hint_matsu")
    outcome = game.guess(kanji, reading)
    assert 0 <= outcome.lamps <= 5
    assert len(outcome.compasses) == 2


@given(st.integers(0, 10**6))
def test_the_state_shows_every_move_that_took_place_and_no_other(seed):
    game, player = new(money=20000, seed=seed, scenario="default"), RandomPlayer(seed)
    moves = {
        "buy_item": game.buy,
        "use_item": game.use,
        "guess_era": game.guess,
        "answer_challenge": game.answer,
        "end_day": game.end_day,
    }
    while game.state.status == "playing":
        before = game.state.model_copy(deep=True)
        tool, arguments = player.choose(before)
        try:
            moves[tool](*arguments.values())
        except Refused:
            assert game.state == before
        else:
            looked_again = tool == "use_item" and arguments["item"].startswith("hint_")
            assert (game.state == before) == looked_again
        assert game.state.money >= 0
        assert 0 <= game.state.satiety <= 100
