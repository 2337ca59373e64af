"""A mail's HTML and map follow its reader's language."""

import pytest

from pbem import i18n, maps
from pbem.mail.outgoing import pictures
from tests.engine.support import new_game
from tests.mail.incoming.mails import prompt_of
from tests.maps.positions import midgame

CATALOGUE = """
msgid ""
msgstr "Language: de_AT\\nContent-Type: text/plain; charset=utf-8\\n"

msgid "Stronghold"
msgstr "Festung"

msgid "Leaders"
msgstr "Anführer"

msgid "The map. Reply \\"status\\" for the board in words."
msgstr "Die \\"Karte\\"."
"""


@pytest.fixture(autouse=True)
def german(tmp_path, monkeypatch):
    (tmp_path / "de_AT.po").write_text(CATALOGUE)
    monkeypatch.setattr(i18n, "LOCALES", tmp_path)
    yield
    i18n.language.cache_clear()


def test_the_cached_legend_is_kept_for_each_language():
    english = maps.draw_svg(midgame())
    with i18n.using("de_AT"):
        assert ">Festung<" in maps.draw_svg(midgame())
    assert maps.draw_svg(midgame()) == english and ">Stronghold<" in english


def test_a_map_drawn_after_composing_keeps_the_language(club):
    club.begin()
    with club.match() as match:
        view, english = match.view(None), pictures.map_painter(match)
        with i18n.using("de_AT"):
            paint, german = pictures.map_painter(match), maps.draw_png(view)
    assert paint() == german != maps.draw_png(view) == english()


def test_a_briefing_is_translated_in_both_parts():
    game = new_game(0)
    with i18n.using("de_AT"):
        mail = prompt_of(game.view(next(iter(game.requests))))
    assert '<html lang="de-AT">' in mail.html and 'alt="Die &#34;Karte&#34;."' in mail.html
    assert "Anführer:" in mail.text and "Anführer" in mail.html
