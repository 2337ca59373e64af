"""A Chinese seat at a table with English ones, through real mail and pages."""

import re
from datetime import timedelta
from urllib.parse import unquote

import pytest
from sqlalchemy import select

from engine import Pace, default_pack
from engine.chinese import HAN, has_chinese
from engine.interpret import interpret
from engine.orders import conditions, grammar
from engine.report.news import pile, plan_parts
from pbem import i18n
from pbem.addresses import Mailbox
from pbem.clock import read_span
from pbem.demo.players import lines_below
from pbem.lobby.creation import read_new_game
from pbem.mail.outgoing.wrapping import WIDTH, columns
from pbem.maps.lettering import is_bundled
from pbem.store.models import Person, Press, Status
from pbem.web import create_app
from tests.club import ANN, BOB, CAT, SEATS, flat
from tests.engine.support import game_at
from tests.operations.battles import to_battle
from tests.web.visitors import Visitor

ORDER = "運輸 2 個兵到迦太格"


def example(mail):
    """The first block of lines to copy, as it is wrapped."""
    return re.search(r"：\n\n((?:    .*\n)+)", mail.text)[1]


def awaited(club):
    with club.match() as match:
        asked = [each.seat.tenure.person for each in match.wait.requests] if match.wait else []
        return [person.addresses[0].email for person in asked if person]


def languages(club):
    return club.column(select(Person.language).order_by(Person.id))


@pytest.fixture
def prompt(club):
    """Ann reads Chinese, and is asked to ship and move."""
    club.begin_at("ship and move")
    return club.reply(ANN, "語言 中文")


@pytest.mark.parametrize("pace", ["postal", "express"])
def test_a_whole_game_by_copying_the_chinese_examples(club, pace):
    club.invite({"atreides": ANN, "harkonnen": BOB, "fremen": "steady"}, pace=pace)
    club.reply(ANN, "語言 中文\n我要參加")
    club.reply(BOB, "accept")
    copied = 0
    while asked := awaited(club):
        club.now += timedelta(hours=1)
        for who, mail in [(who, club.last(who)) for who in asked]:
            typed = example(mail) if who == ANN else "\n".join(lines_below(mail.text, "Reply with"))
            assert has_chinese(typed) == (who == ANN)
            assert who == BOB or not re.search("[A-Za-z]", typed)
            club.reply(who, typed, mail)
            assert club.outcome == "accepted", typed
            copied += who == ANN
    with club.match() as match:
        assert match.game.status == Status.FINISHED and copied >= 5
    assert not any(has_chinese(mail.text) for mail in club.inbox(BOB))
    for mail in club.inbox(ANN)[1:]:
        assert "亞崔迪" in mail.message["Subject"]
        for line in mail.text.splitlines():
            assert columns(line) <= WIDTH or "https:" in line or not has_chinese(line), line
            assert not re.search(r"^\s*[，。；：）」]|[，。；：] ", line), line


def test_the_language_is_chosen_and_changed_back(club, prompt):
    assert ORDER[:2] in example(prompt)
    assert "Your mail and pages are now in English" in club.reply(ANN, "language English").text
    assert "English or 繁體中文" in flat(club.reply(ANN, "language Klingon"))
    club.reply(ANN, "language zh-TW")
    assert languages(club) == ["zh_TW", None]


def test_the_switch_is_offered_once_in_a_while(club):
    club.begin_at("ship and move", deadline=timedelta(days=60))
    offered = []
    for days, typed in ((0, "status"), (0, ORDER), (1, ORDER), (31, ORDER)):
        club.now += timedelta(days=days)
        offered.append("「語言 中文」" in club.reply(ANN, typed).text)
    assert offered == [False, True, False, True]
    assert club.sealed() and languages(club) == [None, None]


def test_a_host_chooses_the_language_only_for_newcomers(club):
    club.begin()
    club.invite({"atreides": ANN, "fremen": CAT}, language="zh_TW")
    assert not has_chinese(club.last(ANN).text)
    assert "    接受\n" in club.last(CAT).text
    assert "English" in club.reply(CAT, "language English").text
    club.invite({"atreides": BOB, "fremen": CAT}, language="zh_TW")
    assert languages(club) == [None, None, "en"]
    typed = f"Club with {CAT}, language 中文"
    assert read_new_game(typed, Mailbox("", ANN)).terms.language == "zh_TW"


@pytest.mark.parametrize(
    ("typed", "outcome"),
    [
        ("好啊，算我一份！", "accepted"),
        ("我要參加！不過我看不懂英文，可以改成繁體中文嗎？", "accepted"),
        ("婉拒", "declined"),
        ("抱歉，最近不能玩", "unclear"),
    ],
)
def test_answers_to_an_invitation(club, typed, outcome):
    club.invite(language="zh_TW")
    club.reply(ANN, typed)
    assert club.outcome == outcome


def test_questions_are_answered_in_chinese(club, prompt):
    asked = club.reply(ANN, "運兩個兵到 Cielago", prompt)
    assert "    2. 運輸 2 個兵到" in asked.text
    club.reply(ANN, "第二個", asked)
    assert "ship 2 to Cielago" in club.sealed()["ship"]
    offered = club.reply(ANN, "運輸 99 個兵到迦太格", prompt)
    club.reply(ANN, "是，但改成兩個", offered)
    assert club.sealed() == {"ship": "ship 2 to Carthag"}
    question = club.reply(ANN, "我下週不在", prompt)
    assert example(question).strip() == "休假 2027年1月11日到2027年1月17日"
    club.reply(ANN, "好", question)
    assert club.column(select(Person.away_until))[0].day == 18


def test_press_is_kept_as_typed_and_orders_in_it_are_held(club, prompt):
    words = "別來，好嗎？（拜託） 運輸很貴！"
    club.reply(ANN, f"傳話給哈肯能：{words}", prompt)
    assert f"| {words}" in club.last(BOB).text
    club.reply(ANN, "是", club.reply(ANN, "跟哈肯能說，我們停戰吧！", prompt))
    held = club.reply(ANN, f"傳話給所有人：{ORDER}", prompt)
    assert club.column(select(Press.text)) == [words, "我們停戰吧！"]
    club.reply(ANN, "確認", held)
    assert club.column(select(Press.text))[-1] == ORDER


@pytest.mark.parametrize("width", [None, 15])
def test_an_unmarked_quote_of_our_mail_gives_no_order(club, prompt, width):
    lines = prompt.text.splitlines()
    if width:
        lines = [re.sub(rf"(.{{{width},}}?[{HAN}])(?=[{HAN}])", "\\1\n", line) for line in lines]
    for above, outcome in (("我再想想", "no_order"), (example(prompt), "accepted")):
        mail = club.write(prompt, "")
        mail.clear_content()
        mail.set_content("\n".join([above, "", *lines]))
        club.deliver(mail)
        assert club.outcome == outcome


def test_a_refused_order_is_shown_in_chinese(club, prompt):
    text = club.reply(ANN, "運輸 99 個兵到迦太格", prompt).text
    assert "    運輸 99 個兵到迦太格\n" in text and "ship" not in text


def test_the_rules_on_a_chinese_topic(club, prompt):
    assert "2.3" in club.reply(ANN, "規則 暴風", prompt).text


def test_a_plan_that_was_wrapped_is_read_whole(club):
    _, asked = to_battle(club)
    asked = club.reply(BOB, "語言 中文", asked)
    plans = []
    for typed in (example(asked), example(asked).replace("，", "，\n      ")):
        club.reply(BOB, f"{typed}等待", asked)
        assert club.outcome == "accepted"
        plans.append(club.sealed("harkonnen"))
    assert plans[0] == plans[1] and "leader" in plans[0]["plan"]


def test_an_order_in_the_subject(club, prompt):
    mail = club.write(prompt, "", Subject=f"回覆：{prompt.message['Subject']} {ORDER}")
    club.deliver(mail)
    assert club.sealed() == {"ship": "ship 2 to Carthag"}


def test_reply_buttons_hold_chinese(make_club):
    club = make_club(html=True)
    club.invite(language="zh_TW")
    page = club.last(ANN).part("html")
    assert '<html lang="zh-TW">' in page
    assert re.findall(r"body=(\w+)", unquote(page)) == ["接受", "婉拒"]


@pytest.mark.parametrize(
    ("header", "tag"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh-TW"),
        ("fr, zh-Hant;q=0.5", "zh-TW"),
        ("en-GB,zh;q=0.5", "en"),
    ],
)
def test_a_stranger_gets_the_browsers_language_and_keeps_it(make_club, header, tag):
    club = make_club(signup="open")
    visitor = Visitor(club)
    visitor.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = header
    assert f'<html lang="{tag}">' in visitor.client.get("/sign-in").text
    visitor.get("/sign-in").post("/sign-in", email=CAT)
    assert has_chinese(club.last(CAT).text) == (tag != "en")


def test_the_setting_on_the_site(club):
    club.begin(SEATS)
    ann = Visitor(club).sign_in(ANN).get("/settings").press("Save", language="zh_TW")
    assert languages(club) == ["zh_TW", None]
    assert "亞崔迪" in ann.get("/games/1").text


def test_the_maps_font_has_every_character_of_the_map():
    """If not, run `python -m tools.chinese_font`."""
    entries = (i18n.LOCALES / "zh_TW.po").read_text("utf-8").split("\n\n")
    text = "".join(each for each in entries if re.search(r"maps/(?:legend|diagram)", each))
    assert "據點" in text
    names = (i18n.language("zh_TW").value(each, "") for each in default_pack().named_things)
    assert [
        each for each in {*text, *"".join(names)} if has_chinese(each) and not is_bundled(each)
    ] == []
    assert not is_bundled("龘")


@pytest.mark.parametrize("typed", ["語言 中文", "語言 中文\n接受"])
def test_a_change_of_language_brings_the_invitations_terms_again(club, typed):
    club.invite({"atreides": ANN, "fremen": "steady"})
    mail = club.reply(ANN, typed)
    assert "個據點" in flat(mail) and "24小時" in "".join(mail.text.split())
    assert mail.message["Subject"] == "[Sietch Club, 亞崔迪] 沙丘通信對局"


def test_the_mail_that_confirms_joining_stays_in_the_invitations_thread(club):
    club.invite({"atreides": ANN, "fremen": "steady"})
    mail = club.reply(ANN, "accept")
    assert flat(mail).startswith("You are in") and "HOW TO PLAY" not in mail.text
    assert mail.message["Subject"] == "[Sietch Club, Atreides] Dune by mail"


def test_a_question_that_is_answered_is_not_called_talk(club, prompt):
    def answer(typed):
        return "".join(club.reply(ANN, typed).text.split())

    said = answer("戰鬥是怎麼算輸贏的？")
    assert said.startswith("關於你的問題") and "總戰力高的一方獲勝" in said and "閒聊" not in said
    said = answer("戰鬥是怎麼算輸贏的？\n今天天氣真好")
    assert "沒有找到指令" in said and "-今天天氣真好" in said and "-戰鬥是" not in said
    assert "「狀態」" in answer("天空為什麼是橘色的？")


def test_brackets_and_lists_of_defaults_are_chinese(club, prompt):
    assert "不派兵進場、留在原地" in "".join(prompt.text.split())
    assert "(" not in prompt.text
    shown = {"leader": "Stilgar", "dial": 1, "weapon": None, "defense": None, "cards": []}
    assert i18n.render(plan_parts(default_pack(), shown)[1], "zh_TW") == "史帝加（6）"


def test_a_page_has_chinese_spacing_and_lengths_of_time(club):
    pages = create_app(club.service).jinja_env
    page = pages.from_string("{{ _('No losses.') }} {{ typed }} {{ span | local_span }}")
    with i18n.using("zh_TW"):
        assert page.render(span="24h", typed="好。 a") == "沒有損失。好。 a 24 小時"
    assert page.render(span="24h", typed="a") == "No losses. a 24h"
    assert read_span("24 小時") == read_span("24h") and read_span("30 分鐘") == read_span("30m")


def test_the_way_to_write_an_order_is_chinese():
    for form in (*grammar.FORMS.values(), conditions.FORMS):
        assert not re.search("[A-Za-z]", i18n.render(form, "zh_TW"))


def test_a_sector_is_named_as_one_and_can_be_copied():
    place = "老隘口 Old Gap 10 號經度"
    assert i18n.render(pile("Old Gap 10", 6), "zh_TW") == f"{place}（6 香料）"
    view = game_at("movement", Pace.POSTAL, harkonnen="spice = 9", fremen="").view("harkonnen")
    (order,) = interpret(view, f"運輸 2 個兵到{place}", {}).reading.orders
    assert str(order) == "ship 2 to Old Gap 10"


def test_a_receipt_does_not_say_a_label_twice(club):
    club.begin()
    to_battle(club)
    prompt, plan = club.prompt(BOB), "計畫：轉盤 0，將領哈肯能男爵"
    club.reply(BOB, "language Chinese", prompt)
    assert f"\n    {plan}\n" in club.reply(BOB, plan, prompt).text
