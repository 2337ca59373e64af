"""Each language has the players' pages, up to date, and what they say to type works."""

import re
import shutil

import pytest
from selectolax.lexbor import LexborHTMLParser

from engine import Pace, default_pack, read_orders
from engine.chinese import CODE, has_chinese
from engine.chinese.syntax import from_chinese
from engine.interpret import interpret
from pbem import i18n, manual
from pbem.chinese import answers
from pbem.commands import splitting
from pbem.web import create_app
from tests.club import ANN, flat
from tests.engine.support import game_at
from tools import translated_pages

CODES = i18n.codes()[1:]
HAND = "spice = 8; forces = { Carthag = 2 }"
VIEW = game_at("movement", Pace.POSTAL, atreides=HAND, fremen="").view("atreides")


def blocks(name, code):
    return re.findall(r"```\w*\n(.*?)```", manual.page(name, code), re.DOTALL)


def spans(text):
    return re.findall(r"`([^`\n]+)`", text)


def table_spans(code, section):
    body = manual.page("orders", code).split("\n## ")[section]
    return spans("".join(re.findall(r"(?m)^\|.*", body)[1:]))


def orders(text):
    lines = [from_chinese(default_pack(), s) if has_chinese(s) else s for s in text.splitlines()]
    reading = read_orders(VIEW.setting, "\n".join(lines))
    assert reading.orders and not reading.talk, text
    return reading.orders


@pytest.mark.parametrize("code", CODES)
def test_every_page_is_translated_from_todays_english(code):
    renew = f"update these in docs/{code}, then run python -m tools.translated_pages {code}"
    assert translated_pages.outdated(code) == [], renew


def test_a_changed_or_missing_page_is_noticed(tmp_path):
    docs = shutil.copytree(translated_pages.DOCS, tmp_path / "docs")
    (docs / "rules.md").write_text("# Other rules\n")
    (docs / CODE / "orders.md").unlink()
    assert {"rules.md", "orders.md"} <= {*translated_pages.outdated(CODE, docs)}
    translated_pages.renew(CODE, docs)
    assert translated_pages.outdated(CODE, docs) == ["orders.md"]


@pytest.mark.parametrize("code", CODES)
def test_a_translation_keeps_the_headings_and_the_rules_paragraphs(code):
    def shape(each):
        headings = [re.findall(r"(?m)^#+", manual.page(name, each)) for name in manual.PAGES]
        sections = map(manual.paragraphs, manual.rule_sections(each).values())
        return headings, [[re.match(r"[\d.]*", text)[0] for text in texts] for texts in sections]

    assert shape(code) == shape("en")


def test_the_chinese_examples_are_the_same_orders_as_the_english():
    def examples(code):
        found = [*blocks("playing", code), *blocks("orders", code), *table_spans(code, 1)]
        conditional = "如果{}：購買 1 張" if code == CODE else "if {}: buy 1"
        return found + [conditional.format(each) for each in table_spans(code, 9)]

    assert len(examples(CODE)) > 60
    for chinese, english in zip(examples(CODE), examples("en"), strict=True):
        assert orders(chinese) == orders(english), chinese


def test_the_looser_spellings_are_understood():
    read = {interpret(VIEW, each).interpreted[0] for each in table_spans(CODE, 10)[-2:]}
    assert read == {"ship 4 to Sietch Tabr", "ship 4 to Carthag"}
    for each in table_spans(CODE, 10)[:-2]:
        assert interpret(VIEW, each).reading.orders == orders("ship 4 to Carthag"), each


@pytest.mark.parametrize("name", manual.PAGES)
def test_all_other_chinese_to_type_is_a_command_an_answer_or_an_order(name):
    tabled = {each for section in (9, 10) for each in table_spans(CODE, section)}
    for typed in {*filter(has_chinese, spans(manual.page(name, CODE)))} - tabled:
        is_known = splitting.take_apart(typed).commands or answers.in_english(typed) != typed
        assert is_known or typed == "新遊戲" or orders(typed)


@pytest.mark.parametrize("code", i18n.codes())
def test_the_site_serves_the_readers_language_and_every_link_lands(club, code):
    client, tag = create_app(club.service).test_client(), code.replace("_", "-")
    articles = {
        path: LexborHTMLParser(client.get(path, headers={"Accept-Language": tag}).text).css_first(
            "article"
        )
        for path in (f"/manual/{name}" for name in manual.PAGES)
    }
    assert articles["/manual/rules"].css('[id="rule-6.6"]')
    assert articles["/manual/rules"].css("#express-pace")
    for article in articles.values():
        assert article.attributes["lang"] == tag and "**" not in article.text()
        assert has_chinese(article.css_first("h1").text()) == (code == CODE)
        for link in article.css("a"):
            path, _, anchor = link.attributes["href"].partition("#")
            assert path in articles and (not anchor or articles[path].css(f'[id="{anchor}"]'))


def test_the_rules_are_mailed_in_the_readers_language(club):
    club.begin_at("ship and move")
    assert "The storm die is rolled" in flat(club.reply(ANN, "規則 暴風"))
    club.reply(ANN, "語言 中文")
    for typed, wanted in [
        ("規則 暴風", "擲暴風骰"),
        ("rules storm", "擲暴風骰"),
        ("规则 沙暴", "擲暴風骰"),
        ("規則 6.6", "沿途不能加入"),
        ("規則 快速節奏", "首先縮減運輸"),
        ("卡拉瑪有什麼用？", "平手時你獲勝"),
        ("規則", "遊戲準備"),
    ]:
        assert wanted in "".join(club.reply(ANN, typed).text.split()), typed
