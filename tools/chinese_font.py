"""Cut the map's Chinese font down to the characters of the catalogue and the pack's names.

    python -m tools.chinese_font /usr/share/fonts/opentype/noto/NotoSansCJK-Bold.ttc

That file is in Debian's `fonts-noto-cjk`, under the SIL Open Font License.
"""

import sys

from fontTools import subset, ttLib

from engine import default_pack
from engine.chinese import CODE
from engine.packs import names_in
from pbem.i18n import LOCALES
from pbem.maps.lettering import CHINESE_FONT_FILE, is_latin


def characters() -> set[str]:
    names = "".join(forms[0] for forms in names_in(default_pack(), CODE).values())
    text = (LOCALES / f"{CODE}.po").read_text("utf-8") + names
    # Figures and Latin letters too: a line is drawn in one font if that has all of it.
    return {each for each in text if not is_latin(each)} | {*map(chr, range(32, 127)), "·", "…"}


if __name__ == "__main__":
    fonts = ttLib.TTCollection(sys.argv[1]).fonts
    font = next(each for each in fonts if each["name"].getDebugName(1) == "Noto Sans CJK TC")
    cutter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs=["*"]))
    cutter.populate(text="".join(characters()))
    cutter.subset(font)
    font.save(CHINESE_FONT_FILE)
