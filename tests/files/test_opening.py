import gzip
import io
import zipfile

import pytest

from hypocast.errors import InputError
from hypocast.files import workbooks
from hypocast.files.opening import MEGABYTE, WHOLE_FILE_LIMIT, open_saved, read_saved

PACKED = gzip.compress(bytes(3 * MEGABYTE))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv does not exist"):
        read_saved(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is not a file"):
        read_saved(tmp_path)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (path := tmp_path / "sparse.csv").open("wb") as file:
        file.truncate(WHOLE_FILE_LIMIT + 1)
    with pytest.raises(InputError, match="limit of 250 MB"):
        read_saved(path)


def test_a_gzip_file_that_declares_too_much_is_refused_unread(tmp_path):
    (path := tmp_path / "large.gz").write_bytes(PACKED)
    with pytest.raises(InputError, match="too large"), open_saved(path, MEGABYTE):
        pass


def test_a_gzip_file_that_hides_its_size_is_stopped_at_the_limit(tmp_path):
    (path := tmp_path / "joined.gz").write_bytes(PACKED + gzip.compress(b"small"))
    with open_saved(path, MEGABYTE) as stream, pytest.raises(InputError, match="too large"):
        stream.read()


def test_a_cut_gzip_file_is_called_incomplete(tmp_path):
    (path := tmp_path / "cut.gz").write_bytes(gzip.compress(b"pmid\n1\n" * 50)[:-9])
    with pytest.raises(InputError, match="damaged or incomplete"):
        read_saved(path)


def test_a_workbook_is_measured_unpacked(monkeypatch):
    monkeypatch.setattr(workbooks, "WHOLE_FILE_LIMIT", MEGABYTE)
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(2 * MEGABYTE))
    with pytest.raises(InputError, match="too large"):
        workbooks.workbook_grids(data.getvalue(), "large.xlsx")
