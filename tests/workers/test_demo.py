import re
from random import Random
from urllib.error import HTTPError
from urllib.parse import urlencode

import pytest

from pbem.demo.players import ScriptedPlayer, lines_below
from tests.club import ANN
from tests.servers import Host, browser, until


def test_the_inbox_page_sends_a_real_reply(tmp_path):
    with Host(tmp_path / "host") as host:
        demo = host.start("demo", "--no-browser", "--port", str(host.web_port), ready="Your inbox")
        inbox = f"{host.settings['base_url']}/inbox/"

        def page(path="", **form):
            with browser.open(inbox + path, urlencode(form).encode() or None) as response:
                return response.read().decode()

        key = until(lambda: re.search(r'name="key" value="([^"]+)', page()))[1]
        with pytest.raises(HTTPError, match="400"):
            page("1", key="old", typed="decline")
        page("1", key=key, typed="accept")
        prompt = until(lambda: "WHAT TO DECIDE" in (text := page("?text=1")) and text)
        action = re.search(r'action="/inbox/(\d+)"', prompt)[1]
        assert "data:image/png;base64," in page(f"{action}/html")
        host.stop(demo)


@pytest.mark.parametrize("slip", ["ship 999 to Arrakeen", "Lovely weather"])
def test_a_scripted_player_falls_back_after_an_error_and_then_gives_up(club, slip):
    club.begin_at("ship")
    player, prompt = ScriptedPlayer(ANN, Random(1)), club.prompt(ANN)
    assert player.answer(prompt)
    answers = [player.answer(club.reply(ANN, slip, to=prompt)) for _ in range(3)]
    assert answers == ["\n".join(lines_below(prompt.text, "Reply with")), "pass", None]


def test_a_player_who_oversleeps_ignores_one_whole_wait(club):
    club.begin_at("ship")
    player = ScriptedPlayer(ANN, Random(1), oversleeps=True)
    assert player.answer(club.prompt(ANN)) is None
    assert player.answer(club.reply(ANN, "status")) is None
    club.later(days=2)
    club.play_until("ship")
    assert player.answer(club.prompt(ANN))
