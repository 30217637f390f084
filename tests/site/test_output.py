import pytest

from simulator.site import BuildError
from simulator.site.build import build_site
from simulator.site.cache import read_files
from simulator.site.output import RECORD, write_output


@pytest.mark.quick
def test_a_folder_of_someone_elses_files_is_refused_and_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("my course")
    with pytest.raises(BuildError, match="not an earlier build"):
        build_site(tmp_path)
    assert read_files(tmp_path) == {"index.html": b"my course"}


def test_a_file_is_refused(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(BuildError, match="is a file"):
        build_site(tmp_path / "notes")


def test_a_rebuild_removes_only_its_own_stale_files(tmp_path):
    write_output(tmp_path, {"index.html": b"1", "assets/old.bin": b"1"})
    (tmp_path / "CNAME").write_text("mine")
    write_output(tmp_path, {"index.html": b"2", "assets/new.bin": b"2"})
    assert read_files(tmp_path) == {"index.html": b"2", "assets/new.bin": b"2", "CNAME": b"mine"}


def test_a_record_cannot_remove_files_outside_the_site(tmp_path):
    (tmp_path / "notes").write_text("mine")
    write_output(tmp_path / "site", {"index.html": b"1"})
    (tmp_path / "site" / RECORD).write_text("../notes")
    write_output(tmp_path / "site", {"index.html": b"2"})
    assert (tmp_path / "notes").read_text() == "mine"


def test_two_lessons_of_one_name_are_refused(tmp_path):
    lesson = tmp_path / "mine.json"
    lesson.write_text("{}")
    with pytest.raises(BuildError, match="already a lesson called mine"):
        build_site(tmp_path / "site", [lesson, lesson])
    assert not (tmp_path / "site").exists()
