"""The packs that games and campaigns began with, each stored once under its digest."""

import hashlib

from sqlalchemy import select

from engine.pack import Pack
from engine.packs import read_pack
from pbem.service import Work
from pbem.store.models import StoredPack
from pbem.store.racing import add_if_missing

# A stored pack never changes, so its digest can stand for it for as long as we run.
_PACKS: dict[str, Pack] = {}


def store_pack(work: Work, pack: Pack) -> str:
    digest = hashlib.sha256(pack.source.encode()).hexdigest()
    if not work.db.scalar(select(StoredPack.id).where(StoredPack.digest == digest)):
        add_if_missing(work.db, StoredPack, digest=digest, source=pack.source)
    return digest


def stored_pack(work: Work, digest: str) -> Pack:
    if digest not in _PACKS:
        query = select(StoredPack.source).where(StoredPack.digest == digest)
        _PACKS[digest] = read_pack(work.db.scalars(query).one())
    return _PACKS[digest]
