import pytest

from bot.chat.matrix.folder import FolderBusy, KeyFolder
from bot.model.exchange import SetupError


def test_one_holder_at_a_time(tmp_path):
    folder = KeyFolder(tmp_path / "keys")
    with folder.held(), pytest.raises(FolderBusy), folder.held():
        pass
    with folder.held():
        folder.write("device.json", {"user_id": "@a:b"})
    assert folder.read("device.json", "user_id") == {"user_id": "@a:b"}


def test_modes_that_a_restore_widened_are_narrowed_again(tmp_path):
    (keys := tmp_path / "keys").mkdir(0o755)
    (keys / "device.json").touch(0o644)
    with KeyFolder(keys).held():
        assert [path.stat().st_mode & 0o777 for path in (keys, keys / "device.json")] == [0o700, 0o600]


def test_a_file_in_the_folders_place_is_named(tmp_path):
    (keys := tmp_path / "keys").touch()
    with pytest.raises(SetupError, match=str(keys)), KeyFolder(keys).held():
        pass


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"user', b"\xff" * 4096])
def test_a_damaged_file_reads_as_a_missing_one(tmp_path, damage):
    folder = KeyFolder(tmp_path)
    for path in (tmp_path / "device.json", folder.store("DEVICE")):
        path.write_bytes(damage)
    assert folder.read("device.json", "user_id") is None
    assert folder.fingerprint("DEVICE") is None
