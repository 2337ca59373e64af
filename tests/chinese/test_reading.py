"""Mail from Chinese apps is read right, and text is wrapped by its width."""

import pytest

from pbem.mail.outgoing.wrapping import WIDTH, columns, wrap
from pbem.mailparse import read_letter

ORDER = "運輸 4 個兵到迦太格"
SIMPLIFIED = "运输 4 个兵到迦太格"
OURS = "第 1 輪：運輸與移動。\n    運輸 1 個兵到厄拉金\n"
QUOTED = "".join(f"> {line}\n" for line in OURS.splitlines())


def typed_in(body, label="utf-8"):
    head = f"From: ann@example.org\nContent-Type: text/plain; charset={label}\n\n"
    return read_letter(head.encode() + body).text


@pytest.mark.parametrize("label", ["big5", "gb2312", "gbk", "gb18030", "utf-8", "iso-8859-1", "x"])
@pytest.mark.parametrize(
    ("text", "codec"),
    [
        *((each, "big5") for each in (ORDER, "跳過", "是", "保留史帝加", "傳話給弗瑞曼：你好")),
        *((each, "gbk") for each in (SIMPLIFIED, ORDER, "跳过", "是", "状态", "购买两张")),
    ],
)
def test_a_charset_is_found_whatever_its_label(text, codec, label):
    assert typed_in(text.encode(codec), label) == text


@pytest.mark.parametrize(
    "below",
    [
        f"Dune by mail <dune@game.test> 於 2027年1月4日 週一 下午6:00寫道：\n\n{QUOTED}",
        f"Dune by mail <dune@game.test> 于2027年1月4日周一 18:00写道：\n{QUOTED}",
        f"從我的iPhone傳送\n\n> Dune <dune@game.test> 於 2027年1月4日 下午6:00 寫道：\n{QUOTED}",
        f"发自我的 iPhone\n\n> 在 2027年1月4日，18:00，Dune <dune@game.test> 写道：\n{QUOTED}",
        "取得 iOS 版 Outlook<https://aka.ms/o0ukef>\n________________________________\n"
        "寄件者: Dune by mail <dune@game.test>\n寄件日期: 2027年1月4日 下午 06:00\n"
        f"收件者: ann@example.org\n主旨: 輪到你了\n\n{OURS}",
        "從 Windows 的郵件傳送\n\n寄件者: Dune by mail\n傳送時間: 2027年1月4日 下午 06:00\n"
        f"收件者: ann@example.org\n主旨: 輪到你了\n\n{OURS}",
        "------------------&nbsp;原始邮件&nbsp;------------------\n"
        '发件人: "Dune" <dune@game.test>;\n发送时间: 2027年1月4日(星期一) 晚上6:00\n'
        f'收件人: "ann"<ann@qq.example>;\n主题: 轮到你了\n\n{OURS}',
        f'在 2027-01-04 18:00:00，"Dune by mail" <dune@game.test> 写道：\n{OURS}',
        "---- 回复的原邮件 ----\n| 发件人 | Dune<dune@game.test> |\n"
        "| 日期 | 2027年01月04日 18:00 |\n"
        f"| 收件人 | ann@163.example |\n| 主题 | 轮到你了 |\n{OURS}",
        "從 Yahoo奇摩電子信箱 Android 版傳送\n\n"
        f"在 2027年1月4日 星期一 下午06:00:00 [GMT+8]， Dune<dune@game.test> 寫道：\n\n{OURS}",
        "-- \n陳小安\n行銷部 經理",
        "本郵件及附件含有機密資訊，若您並非指定收件人，請立即刪除。",
    ],
)
def test_what_an_app_adds_is_left_out(below):
    assert typed_in(f"{ORDER}\n\n{below}".encode()) == ORDER


@pytest.mark.parametrize("line", [ORDER, "保留史帝加", "休假 3 天", "跳過"])
def test_an_order_below_a_signature_mark_is_kept(line):
    assert line in typed_in(f"謝謝\n-- \n小安\n{line}".encode())


@pytest.mark.parametrize("shift", range(12))
def test_text_is_wrapped_by_width_and_keeps_its_examples_whole(shift):
    sentence = "你有 12 個兵（在迦太格 Carthag），可以回覆「運輸 4 個兵到迦太格」。 "
    text = "字" * shift + sentence * 6
    lines = wrap(text).split("\n")
    assert max(map(columns, lines)) <= WIDTH
    assert not [line for line in lines if line[0] in "，。）」 " or line[-1] in "（「 "]
    assert sum(line.count(f"「{ORDER}」") for line in lines) == 6
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert "。 " not in "".join(lines)
