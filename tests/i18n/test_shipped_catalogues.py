"""The catalogues that ship are whole and current, and the Chinese one is Traditional Chinese."""

import re
from collections import Counter
from datetime import datetime

import pytest

from engine import default_pack
from engine.chinese import CODE, has_chinese
from engine.chinese.syntax import in_chinese
from engine.messages import Message, forces, listed, placeholders, sentences
from pbem import i18n
from tools import messages
from tools.messages import strings_of

PLACEHOLDER = r"\{\w+(?::[^}]*)?\}|%\(\w+\)s"
# Names, and the words of options and programs, that Chinese keeps in Latin letters.
KEPT = re.compile(
    r"Dune by mail|Dune: A Game of Conquest and Diplomacy|Asia/Taipei|ann@example\.org|https://[\w./]+"
    r"|\b(?:Discord|Slack|webhook|cookie|App|Ann|none|divisions|format=league|rounds=6|[A-Z_]+|"
    r"OpenAPI|\d+d)\b",
    re.ASCII,
)
# Acts whose syntax is English in every language, and words that must be typed as they stand.
TYPED_IN_ENGLISH = re.compile(r"「(?:(?:campaign|mod|with)\b[^」]*|Name|Email|average|delete)」")
# Simplified forms that Big5 holds as rare characters of their own.
ALSO_IN_BIG5 = set(
    "么万与于云价优体余党几后听圣坏复宁尸岭并异怀愿扑据挂无机极构气洁确离种网胜虫触赶适"
)
# These words name a kind of order, or a part of one, and are not a line to copy.
NOT_WHOLE_ORDERS = {"if drawn", "next round:", "fight in", "else if", "else plan ..."}


@pytest.fixture(scope="module")
def source():
    return {entry.id for entry in messages.extract() if entry.id}


@pytest.fixture(scope="module")
def catalogues():
    return {code: messages.read(i18n.LOCALES / f"{code}.po") for code in i18n.codes()[1:]}


@pytest.fixture(params=i18n.codes()[1:])
def catalog(request, catalogues):
    return catalogues[request.param]


@pytest.fixture
def chinese(catalogues):
    return pairs(catalogues[CODE])


def pairs(catalog):
    """Each translation with its English, which is the plural where there is one."""
    return [
        (strings_of(entry.id)[-1], text)
        for entry in catalog
        if entry.id
        for text in strings_of(entry.string)
        if text
    ]


def slots(text):
    """Placeholders with their styles. A language may drop a change of case, and rewrite a date."""
    if "%(" in text:
        return set(re.findall(r"%(?:\(\w+\)s|.|$)", text))
    return {
        (name, "time" if "HH" in style else "" if style in ("cap", "lower") else style)
        for _, name, style in placeholders(text)
        if name is not None
    }


def test_every_text_is_translated_and_none_is_outdated(catalog, source):
    fix = f"run: python -m tools.messages --update {catalog.locale}"
    held = {entry.id for entry in catalog if entry.id}
    assert source - held == set(), fix
    assert held - source == set(), fix
    assert not catalog.obsolete, fix
    assert [entry.id for entry in messages.missing(catalog)] == []


def test_placeholders_are_those_of_the_english(catalog):
    assert [pair for pair in pairs(catalog) if slots(pair[0]) != slots(pair[1])] == []


def test_html_tags_are_those_of_the_english(catalog):
    def tags(text):
        return Counter(re.findall(r"<[^>]*>|[<>]", text))

    assert [pair for pair in pairs(catalog) if tags(pair[0]) != tags(pair[1])] == []


def test_chinese_has_no_simplified_character(chinese):
    used = {each for _, text in chinese for each in text if has_chinese(each)}
    assert {each for each in used if not each.encode("big5", "ignore")} == set()
    assert used & ALSO_IN_BIG5 == set()


def test_chinese_has_no_english_left(chinese):
    def english_in(text):
        text = re.sub(rf"{PLACEHOLDER}|<[^>]*>|`[^`]*`", " ", TYPED_IN_ENGLISH.sub(" ", text))
        return re.search("[A-Za-z]", KEPT.sub(" ", text))

    assert [text for _, text in chinese if english_in(text)] == []


def test_chinese_quotes_an_order_as_a_receipt_would(chinese):
    quotes = [
        (order, text)
        for english, text in chinese
        for quoted in re.findall(r'"([^"{%]+)"', english)
        if quoted not in NOT_WHOLE_ORDERS
        and (order := in_chinese(default_pack(), quoted)) != quoted
    ]
    assert len(quotes) > 30
    assert [(order, text) for order, text in quotes if f"「{order}」" not in text] == []


def test_chinese_is_spaced_from_latin_letters_and_figures_only():
    def said(message):
        return i18n.render(message, CODE)

    assert said(listed(["Ann", Message("you"), forces(3)])) == "Ann、你和 3 個兵"
    assert (
        said(sentences(Message("No losses."), Message("You act first.")))
        == "沒有損失。你第一個行動。"
    )
    due = Message("{at:EEE d MMM HH:mm}", at=datetime.fromisoformat("2027-01-04T08:05"))
    assert said(Message("Orders are due {time}.", time=due)) == "指令期限：1月4日（一）08:05。"


def test_updating_adds_new_texts_drops_dead_ones_and_keeps_the_rest(tmp_path, monkeypatch, capsys):
    (tmp_path / "engine").mkdir()
    module = tmp_path / "engine" / "texts.py"
    monkeypatch.setattr(messages, "ROOT", tmp_path)
    monkeypatch.setattr(messages, "LOCALES", tmp_path)
    module.write_text('Message("Kept.")\nMessage("Dead.")')
    messages.main("--update", "de")
    path = tmp_path / "de.po"
    path.write_text(path.read_text().replace('."\nmsgstr ""', '."\nmsgstr "Fertig."'))
    assert messages.main("--missing", "de") == 0

    module.write_text('Message("New.")\nMessage("Kept.")')
    capsys.readouterr()
    assert messages.main("--missing", "de") == 1
    assert capsys.readouterr().out == "engine/texts.py: New.\n"
    messages.main("--update", "de")
    found = {entry.id: entry.string for entry in messages.read(path) if entry.id}
    assert found == {"New.": "", "Kept.": "Fertig."}

    before = path.read_bytes()
    module.write_text("\n\n" + module.read_text())
    messages.main("--update", "de")
    assert path.read_bytes() == before
