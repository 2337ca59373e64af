"""From raw bytes to what kind of mail this is, and what the person typed."""

from pbem.mail.reading.letter import Failure, Kind, Letter
from pbem.mail.reading.limits import MAX_BYTES
from pbem.mail.reading.reader import read_letter

__all__ = ["MAX_BYTES", "Failure", "Kind", "Letter", "read_letter"]
