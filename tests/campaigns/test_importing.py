import pytest

from pbem.campaigns.importing import read_people
from pbem.errors import Refusal

BOTH = [("Zoë Müller", "zoe@example.org"), ("Lee, Bob", "bob@example.org")]
SHEET = 'Name,Email\nZoë Müller,zoe@example.org\n"Lee, Bob",BOB@example.org\n'


def read(content):
    return [tuple(each.mailbox) for each in read_people(content)]


@pytest.mark.parametrize(
    "content",
    [
        *(SHEET.encode(codec) for codec in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        f"```csv\n{SHEET}```",
        SHEET.replace("\n", "\r"),
        "League roster,\n,\n" + SHEET + ",\n\n",
        "sep=;\r\nE-Mail;Paid;Name\r\nzoe@example.org;yes;Zoë Müller\r\nbob@example.org;;Lee, Bob",
        "Zoë Müller\tzoe@example.org\nLee, Bob\tbob@example.org\n",
        '1,Zoë Müller,zoe@example.org\n2,"Lee, Bob",bob@example.org\n',
        'Zoë Müller <zoe@example.org>, "Lee, Bob" <bob@example.org>',
        "To: Zoë Müller <zoe@example.org>; Lee, Bob <bob@example.org>;",
        SHEET + "Zoë again,zoe@example.org\n",
    ],
)
def test_lists_as_programs_save_them(content):
    assert read(content) == BOTH


def test_first_and_last_names_are_joined():
    sheet = "First Name,Last Name,Email Address\nAnn,Lee,ann@example.org"
    assert read(sheet) == [("Ann Lee", "ann@example.org")]


@pytest.mark.parametrize(
    "content",
    [
        "Member,Email\nNia Newton,nia@x.org",
        "Member,Member name,Member's e-mail\n12,Nia Newton,nia@x.org",
        "Participant;Mail\nNia Newton;nia@x.org",
        "First,Last,Nickname,Email\nNia,Newton,Nini,nia@x.org",
        "Nickname,Email\nNia Newton,nia@x.org",
        "Nia,Newton,nia@x.org",
        "7,Nia,Newton,nia@x.org,paid",
        "nia@x.org\tNia\tNewton",
        "Nia Newton,yes,nia@x.org,Fremen",
    ],
)
def test_the_whole_name_is_found(content):
    assert read(content) == [("Nia Newton", "nia@x.org")]


@pytest.mark.parametrize("gap", [" ", ", ", ";", "\n", ",\n"])
def test_bare_addresses_give_no_names(gap):
    assert read(f"a@x.org{gap}b@x.org") == [("", "a@x.org"), ("", "b@x.org")]


def test_an_address_never_becomes_a_name():
    assert (
        read('"ann@x.org" <ann@x.org>')
        == read("Name,Email\nann@x.org,ann@x.org")
        == [("", "ann@x.org")]
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Name,Email\nAnn,ann@x.org\n\nBob,bob.x.org\nCat,", 'Line 4: "bob.x.org".*Line 5: "Cat"'),
        ("ann@x.org\nBob\n", 'Line 2: "Bob" has no mail address'),
        ("Ann,ann@x.org,ann@y.org", "Line 1: .*several addresses"),
        ("Ann Lee,Fremen,ann@x.org", "Line 1: I cannot tell which .* is the name"),
        ("Name,Email\n", "no mail address"),
        (b"PK\x03\x04rest", "save the sheet as CSV"),
        ('Name,Email\n"Ann,ann@x.org\nBob,bob@x.org\n', "Line 2"),
    ],
)
def test_a_fault_is_named_with_its_line(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("a@x.org and b@x.org", ["", ""]),
        ("a@x.org, and b@x.org.", ["", ""]),
        ("a@x.org & b@x.org", ["", ""]),
        ("Pia Holm a@x.org Uma Roy b@x.org", ["Pia Holm", "Uma Roy"]),
        ("Pia Holm a@x.org, Uma Roy b@x.org", ["Pia Holm", "Uma Roy"]),
        ("Pia Holm (a@x.org) and Uma Roy (b@x.org)", ["Pia Holm", "Uma Roy"]),
        ("Pia Holm <a@x.org> and Uma Roy <b@x.org>", ["Pia Holm", "Uma Roy"]),
        ("a@x.org Pia Holm b@x.org (Uma Roy)", ["Pia Holm", "Uma Roy"]),
        ("1. Fay Wu - a@x.org\n2) Al Roy: b@x.org", ["Fay Wu", "Al Roy"]),
        ("1. Fay Wu <a@x.org>\n- Al Roy, b@x.org", ["Fay Wu", "Al Roy"]),
        ("a@x.org Oda Lind\nb@x.org - Andy O'Neil-Roy", ["Oda Lind", "Andy O'Neil-Roy"]),
    ],
)
def test_people_in_running_text(content, names):
    assert read(content) == list(zip(names, ["a@x.org", "b@x.org"], strict=True))


@pytest.mark.parametrize(
    "line", ["Pia a@x.org b@x.org Uma", "a@x.org/b@x.org", "Pia,a@x.org and b@x.org"]
)
def test_no_address_is_dropped_in_silence(line):
    with pytest.raises(Refusal, match="Line 1"):
        read(line)
