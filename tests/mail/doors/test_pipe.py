from email import message_from_bytes

from pbem.demo.post_office import Delivered
from tests.club import ANN
from tests.servers import Host


def test_a_piped_reply_is_answered_in_the_maildir_and_read_once(tmp_path):
    with Host(tmp_path / "host") as host:
        host.run("game", "create", "Club", ANN, "bot")
        folder = host.settings["data_dir"] / "maildir" / "new"
        (invitation,) = folder.iterdir()
        reply = bytes(Delivered(ANN, invitation.read_bytes()).reply("accept"))
        host.run(
            "mail", "deliver", stdin=b"From ann@players.test Mon Jan  4 18:00:00 2027\n" + reply
        )
        after_one = set(folder.iterdir())
        host.run("mail", "deliver", stdin=reply)
        assert set(folder.iterdir()) == after_one
        assert {message_from_bytes(path.read_bytes())["To"] for path in after_one} == {ANN}
        assert any(b"WHAT TO DECIDE" in path.read_bytes() for path in after_one)
        assert "duplicate" in host.run("mail", "log")


def test_the_mail_server_is_told_to_keep_what_cannot_be_stored(tmp_path):
    (tmp_path / "file").touch()
    with Host(tmp_path / "host", data_dir=tmp_path / "file") as host:
        assert "PBEM_DATA_DIR" in host.run("mail", "deliver", stdin=b"hello", status=75)
