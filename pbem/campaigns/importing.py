"""Read a list of people from a spreadsheet's CSV, or as pasted from a mail program."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.messages import Message, Text, sentences
from pbem.addresses import Mailbox, plain, read_address, read_mailbox
from pbem.errors import Refusal
from pbem.mailparse import charsets

_MOST_FAULTS = 8
_LONGEST = 1_000_000
_ADDRESS_HEAD = re.compile(
    r"(?:\w+ (?:s )?)?(?:e ?)?mail(?: ?\w+)?(?: value)?|ad+ress?e?|courriel|correo.*"
)
_PERSON = r"(?:player|member|participant|entrant|person|contact|attendee|competitor)s?"
_NAME_HEADS = (
    re.compile(
        rf"(?:(?:full|display|real|preferred|your|{_PERSON})(?: s)? ?)?names?|(?:club )?{_PERSON}"
        r"|who|nom|nombre|nome|naam|spieler|mitglied|teilnehmer|joueur|membre"
    ),
    re.compile(r"(?:first|given)(?: ?names?)?|forename|vorname|prénom"),
    re.compile(r"last|(?:last|family) ?name|surname|nachname"),
)
_NICKNAME_HEAD = re.compile(r"nick ?(?:name)?|(?:user|screen) ?name|handle|alias")
# What a column beside a name holds, where it is plainly no last name.
_MARK = re.compile(r"yes|no|y|n|x|true|false|(?:un|not )?paid|n/a", re.IGNORECASE)
_PASTED = re.compile(r'\s*((?:"[^"]*"|[^"<>@;])*<[^<>]*>|[^\s,;]*@[^\s,;]*)[\s,;]*')
# What stands before a line's first person: a header's name, a bullet, or a number in a list.
_LEAD = re.compile(r"^\s*(?:(?:to|cc|bcc):|[-*•]\s|#?\(?\d{1,3}[.):]\s)\s*", re.IGNORECASE)
_IN_WORDS = re.compile(
    r"[<(\[]?(?<![^\s,;:<(\[])(?:mailto:)?([^\s,;:<>()[\]]*@[^\s,;<>()[\]]*)[>)\]]?"
)
_JOINING = re.compile(r"^(?:and|plus|also|[&+/和])(?: |$)|(?:^| )(?:and|[&+/])$")
_AROUND_NAME = ' ,;:-–—="'
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\x1a"))

Row = tuple[int, list[str]]


class Listed(NamedTuple):
    line: int
    mailbox: Mailbox


def read_people(content: bytes | str) -> list[Listed]:
    """Everyone in it, each once, or a `Refusal` that names the lines at fault."""
    if len(content) > _LONGEST:
        raise Refusal("The list is larger than 1 MB; keep only the names and addresses.")
    text = content if isinstance(content, str) else _decode(content)
    text = unicodedata.normalize("NFC", re.sub(r"\r+\n|\r", "\n", text.translate(_INVISIBLE)))
    people: dict[str, Listed] = {}
    faults: list[Text] = []
    rows = _rows(text)
    head = next((row for row in rows if _is_head(row[1]) or "@" in "".join(row[1])), None)
    if head and not _is_head(head[1]):
        head = None
    lines = text.split("\n")
    for number, cells in rows:
        if head and (number <= head[0] or cells == head[1]):
            continue
        try:
            for mailbox in _under(head[1], cells) if head else _loose(lines[number - 1], cells):
                people.setdefault(mailbox.email, Listed(number, mailbox))
        except Refusal as refusal:
            faults.append(Message("Line {number}: {fault}", number=number, fault=refusal.detail))
    refuse(faults)
    if not people:
        raise Refusal("The list has no mail address; give one a line, like ann@example.org.")
    return list(people.values())


def refuse(faults: Sequence[Text]) -> None:
    """If there are faults, raise one `Refusal` that names the first few."""
    if faults:
        unnamed = len(faults) - _MOST_FAULTS
        more = Message("And {number} more.", number=unnamed) if unnamed > 0 else None
        raise Refusal(sentences(Message("Nobody was invited."), *faults[:_MOST_FAULTS], more))


def _decode(data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Refusal("This is a workbook; save the sheet as CSV, and give that.")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if data.count(0) > len(data) // 4:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    return charsets.decode(data)


def _rows(text: str) -> list[Row]:
    """Split the text by the separator that leaves the most addresses alone in their cells."""

    def clean(rows: list[Row]) -> int:
        cells = (cell for _, row in rows for cell in row)
        return sum(bool(re.fullmatch(r'[^\s,;|"]+@[^\s,;|"]+', cell)) for cell in cells)

    return max((list(_split(text, separator)) for separator in ",;\t|"), key=clean)


def _split(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row]
            if any(cells) and not re.match(r"sep=|```|#(?!\S*@)\s", cells[0]):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise Refusal(
            "Line {number} cannot be read; look for a quotation mark left open.", number=number
        ) from None


def _columns(head: Sequence[str], title: re.Pattern[str]) -> list[int]:
    """Those with this title; one whose heading has the word "name" comes first."""
    words = [re.sub(r"[\W_]+", " ", cell.lower()).strip() for cell in head]
    found = [index for index, cell in enumerate(words) if title.fullmatch(cell)]
    return sorted(found, key=lambda index: "name" not in words[index])


def _is_head(cells: Sequence[str]) -> bool:
    return "@" not in "".join(cells) and bool(_columns(cells, _ADDRESS_HEAD))


def _may_be_name(cell: str) -> bool:
    return "@" not in cell and bool(re.search(r"[^\W\d]", cell)) and not _MARK.fullmatch(cell)


def _loose_name(cells: Sequence[str]) -> str:
    """The name in a row with no headings: what stands before the address, or else after it."""
    at = next(index for index, cell in enumerate(cells) if "@" in cell)
    parts = [*filter(_may_be_name, cells[:at])] or [*filter(_may_be_name, cells[at:])]
    if parts[2:] or (parts[1:] and " " in parts[0]):
        raise Refusal(
            'I cannot tell which of "{text}" is the name; head the columns "Name" and "Email".',
            text=plain(", ".join(parts), 60),
        )
    return " ".join(parts)


def _under(head: Sequence[str], cells: Sequence[str]) -> list[Mailbox]:
    def cell(title: re.Pattern[str]) -> str:
        found = [cells[index] for index in _columns(head, title) if index < len(cells)]
        if title is _ADDRESS_HEAD:
            return found[0] if found else ""
        # "Member" may also head a column of numbers, or of yes and no.
        return next(filter(_may_be_name, found), "")

    if not (address := cell(_ADDRESS_HEAD)):
        raise _no_address(cells)
    whole, first, last = map(cell, _NAME_HEADS)
    # Beside a first name, "Name" is the last name.
    name = whole if first in whole and (whole or not last) else f"{first} {last or whole}"
    mailbox = read_mailbox(address)
    return [_named(name or mailbox.name or cell(_NICKNAME_HEAD), mailbox.email)]


def _loose(line: str, cells: Sequence[str]) -> list[Mailbox]:
    """A line under no heading: addresses as a mail program lists them, or a name and one."""
    line, cells = _LEAD.sub("", line), [_LEAD.sub("", cells[0]), *cells[1:]]
    if "@" in line and len(line) < 20_000 and (pasted := _pasted(line)):
        mailboxes = (read_mailbox(each) for each in pasted)
        return [_named(_JOINING.sub("", name).strip(_AROUND_NAME), at) for name, at in mailboxes]
    addresses = [cell for cell in cells if "@" in cell]
    if not addresses:
        raise _no_address(cells)
    if (name := _loose_name(cells)) and "".join(addresses).count("@") > 1:
        raise Refusal('It has a name and several addresses; head one column "Email".')
    if name:
        return [_named(name, read_address(addresses[0]))]
    return [mailbox for each in addresses for mailbox in _in_words(each)]


def _in_words(text: str) -> list[Mailbox]:
    """Addresses in running text. The names stand all before their addresses, or all after."""
    pieces = _IN_WORDS.split(text)
    names = [_JOINING.sub("", each.strip(_AROUND_NAME)).strip(_AROUND_NAME) for each in pieces[::2]]
    if names[0] and names[-1]:
        raise Refusal(
            'I cannot tell which of "{text}" is the name; write one person a line, like '
            "Ann <ann@example.org>.",
            text=plain(", ".join(filter(None, names)), 60),
        )
    names = names[1:] if names[-1] else names[:-1]
    addresses = [read_address(each.rstrip(".")) for each in pieces[1::2]]
    if len(addresses) != text.count("@"):
        raise Refusal("It has addresses that run together; write one person a line.")
    return [_named(_unbracketed(n), each) for n, each in zip(names, addresses, strict=True)]


def _unbracketed(name: str) -> str:
    return name[1:-1] if name.startswith("(") and name.endswith(")") else name


def _pasted(line: str) -> list[str]:
    found, start = [], 0
    while each := _PASTED.match(line, start):
        found.append(each[1] if "<" in each[1] else each[1].strip('"'))
        start = each.end()
    return found if start == len(line) else []


def _no_address(cells: Sequence[str]) -> Refusal:
    shown = plain(", ".join(filter(None, cells)), 60)
    return Refusal('"{text}" has no mail address; add one, or take the line out.', text=shown)


def _named(name: str, email: str) -> Mailbox:
    """Drop a name that is an address: mail programs write those, and rivals see names."""
    return Mailbox("" if "@" in name else plain(name, 60), email)
