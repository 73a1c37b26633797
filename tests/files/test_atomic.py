import pytest

from drey.files.atomic import write_shared, written_whole


def test_a_write_that_fails_leaves_the_earlier_file_and_no_draft(tmp_path):
    def pieces():
        yield b"half"
        raise OSError("the disk is full")

    write_shared(path := tmp_path / "new/folder/file", [b"earlier"])
    with pytest.raises(OSError, match="full"):
        write_shared(path, pieces())
    assert [*path.parent.iterdir()] == [path]
    assert path.read_bytes() == b"earlier"


def test_only_a_shared_file_is_open_to_those_whom_the_umask_lets_in(tmp_path):
    (usual := tmp_path / "usual").touch()
    write_shared(shared := tmp_path / "shared", [])
    with written_whole(secret := tmp_path / "secret"):
        pass
    assert shared.stat().st_mode == usual.stat().st_mode
    assert secret.stat().st_mode & 0o777 == 0o600


def test_of_two_who_race_to_make_a_file_the_first_wins(tmp_path):
    def race():
        with (
            written_whole(path, replace=False) as slow,
            written_whole(path, replace=False) as quick,
        ):
            slow.write(b"slow")
            quick.write(b"quick")

    path = tmp_path / "key"
    with pytest.raises(FileExistsError):
        race()
    assert [*tmp_path.iterdir()] == [path]
    assert path.read_bytes() == b"quick"
