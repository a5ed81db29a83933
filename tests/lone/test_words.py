import pytest

from webfold.extract.words import measure


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", 0),
        ("# It's a well-known fact\n\n| --- | --- |\n- yes", 5),
        ("one—two\xa0three", 3),
        ("Привет, мир", 2),
        ("안녕하세요 세계", 2),
        ("今日は晴れです。", 4),
        ("我们使用Python编程。", 4),
        ("สวัสดีครับ", 2),
    ],
)
def test_words(text, words):
    assert measure(text).words == words


@pytest.mark.parametrize(
    ("text", "minutes"), [("", 0), ("a", 1), ("a " * 200, 1), ("a " * 201, 2), ("海" * 2000, 5)], ids=range(5)
)
def test_minutes_are_rounded_up(text, minutes):
    assert measure(text).minutes == minutes


def test_a_chinese_character_costs_more_tokens_than_a_letter():
    assert (measure("abc " * 100).tokens, measure("海" * 400).tokens) == (100, 400)
