"""Commands, answers and plain words in Chinese are read as their English forms are."""

from datetime import date, timedelta

import pytest

from engine import default_pack
from engine.chinese import has_chinese
from engine.chinese.characters import folded
from pbem.chinese import answers, commands, examples
from pbem.clock import read_span
from pbem.commands import dates, orderlike, questions, splitting, table
from pbem.commands.plain_press import Company

RIVALS = Company(
    lambda name: name in ("弗瑞曼", "哈肯能", "弗瑞曼和哈肯能", "Bob"), lambda _: False
)
EXAMPLES = [(c, line) for c in table.COMMANDS if c is not table.MOD for line in c.examples]


def said(text):
    calls = splitting.take_apart(text, RIVALS).calls
    return [f"{call.command.name} {call.argument}".strip() for call in calls]


@pytest.mark.parametrize(("command", "line"), EXAMPLES, ids=[line for _, line in EXAMPLES])
def test_an_example_in_chinese_is_its_command_also_in_simplified(command, line):
    shown = examples.in_chinese(default_pack(), line)
    assert has_chinese(shown)
    for typed in (shown, folded(shown), f"「{shown}」", f"{shown}。"):
        assert splitting.take_apart(typed).commands == [command], typed
    assert orderlike.is_order_or_command(shown)


@pytest.mark.parametrize(
    ("typed", "english"),
    [
        ("狀態１２", "status 12"),
        ("状态 十二", "status 12"),
        ("規則6.6", "rules 6.6"),
        ("規則暴風", "rules 暴風"),
        ("取消三", "cancel 3"),
        ("取消 1、2", "cancel 1, 2"),
        ("取消全部預先指令", "cancel all ahead"),
        ("取消每次再生免費兵力", "cancel always revive free"),
        ("取消靜音弗瑞曼", "unmute 弗瑞曼"),
        ("休假三天", "vacation 3 days"),
        ("休假兩個禮拜", "vacation 2 weeks"),
        ("休假 1月3日到10日", "vacation 3 January to 10 January"),
        ("休假 2027年1月3日到2027年1月10日", "vacation 2027-01-03 to 2027-01-10"),
        ("休假到週五", "vacation until friday"),
        ("延長半天", "extend 0.5 days"),
        ("延长 1 天 12 小时", "extend 1 days 12 hours"),
        ("認輸給弗雷曼", "concede to Fremen"),
        ("加入12弗瑞曼", "join 12 as Fremen"),
        ("加入 12", "join 12"),
        (
            "新遊戲 週五的沙丘 玩家：a@x.org、電腦、空位，期限 48 小時、語言 中文",
            "new game 週五的沙丘 with a@x.org, bot, open, deadline 48 hours, language 中文",
        ),
        ("聯賽1排名", "campaign 1 standings"),
        ("時區 台北", "time zone Asia/Taipei"),
        ("时区香港", "time zone Asia/Hong_Kong"),
        ("我叫 陳國華", "my name is 陳國華"),
        ("語言中文", "language 中文"),
    ],
)
def test_a_command_is_read_with_its_argument(typed, english):
    assert commands.in_english(typed) == english
    assert splitting.is_command(typed)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("我下週不在", ["vacation next week"]),
        ("不好意思，我要出差三天。", ["vacation 3 days"]),
        ("我出國，週五才回來", ["vacation until friday"]),
        ("我下週一到週三不在", ["vacation monday next week to wednesday next week"]),
        ("我明天不在喔", ["vacation tomorrow to tomorrow"]),
        ("請問現在輪到誰了？", ["status"]),
        ("現在戰況如何？", ["status"]),
        ("可以教我怎麼玩嗎？", ["help"]),
        ("請給我使用說明", ["help"]),
        ("上一輪發生什麼事？", ["news"]),
        ("可以延長兩天嗎？", ["extend 2 days"]),
        ("我們和局吧", ["offer draw"]),
        ("我不知道該怎麼辦", ["hint"]),
        ("叫我小明就好", ["name 小明"]),
        ("我住在台北", ["time zone Asia/Taipei"]),
        ("跟弗瑞曼說：別打我，好嗎？", ["press 弗瑞曼: 別打我，好嗎？"]),
        ("幫我告訴大家我來了", ["press all: 我來了"]),
        ("跟弗瑞曼和哈肯能說停戰", ["press 弗瑞曼和哈肯能: 停戰"]),
        ("傳話給弗瑞曼：你好，（朋友）！", ["press 弗瑞曼：你好，（朋友）！"]),
        ("press to Fremen: 你好，朋友！", ["press  Fremen: 你好，朋友！"]),
    ],
)
def test_plain_words(typed, meant):
    assert said(typed) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "我在迦太格",
        "他下週不在",
        "我叫他不要用毒",
        "規則我看不懂",
        "取消運輸，改成移動三個兵到迦太格",
        "如果哈肯能不在迦太格就運三個",
        "跟弗瑞曼打",
        "繼續往北走",
        "暴風走三格",
    ],
)
def test_talk_and_orders_are_no_commands(typed):
    assert said(typed) == []


def test_an_order_beside_plain_words_is_kept():
    typed = splitting.take_apart("運三個兵到迦太格，我下週不在。跟弗瑞曼說抱歉", RIVALS)
    assert typed.commands == [table.PRESS, table.VACATION]
    assert typed.rest == "運三個兵到迦太格"


@pytest.mark.parametrize(
    ("typed", "english"),
    [
        *((each, "yes") for each in ("是", "好的，謝謝！", "對", "对啊", "沒錯。")),
        *((each, "no") for each in ("否", "不要", "都不是")),
        *((each, "2") for each in ("第二個", "選 2", "二", "我要第2个")),
        ("我要參加", "accept"),
        ("婉拒", "decline"),
        ("核准 a@x.org", "approve a@x.org"),
        ("是，但改成四個", "yes, but 改成四個"),
        ("2，再加上護盾", "2, 再加上護盾"),
        ("四個", "四個"),
        ("對哈肯能用魅音", "對哈肯能用魅音"),
    ],
)
def test_answers(typed, english):
    assert answers.in_english(typed) == english


def test_next_weeks_days_are_not_this_weeks():
    monday = date(2027, 1, 4)
    typed = commands.in_english("休假 下週三到週五").removeprefix("vacation ")
    assert dates.read_days(typed, monday) == (date(2027, 1, 13), date(2027, 1, 15))


def test_a_length_in_a_form():
    assert read_span("一天半") == read_span("36 小時") == timedelta(hours=36)


def test_a_question_finds_its_rules():
    (question,) = questions.questions_in("謝謝。沙蟲出現會怎麼樣")
    assert questions.rules_for(question) == ("3.3",)
