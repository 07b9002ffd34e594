import pytest

from search.records.files import RecordFiles


@pytest.fixture
def read(tmp_path):
    """Everything found in a file with these bytes. Its name gives no hint of its format."""

    def found_in(data):
        (path := tmp_path / "file").write_bytes(data)
        return list(RecordFiles([path], {str(path): "file"}))

    return found_in
