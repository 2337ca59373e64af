"""Orders in Chinese: `syntax` writes and reads the strict language, and `gloss` own words."""

import re

CODE = "zh_TW"
HAN = "\u3400-\u9fff"
_HAS_HAN = re.compile(f"[{HAN}]")


def has_chinese(text: str) -> bool:
    return _HAS_HAN.search(text) is not None
