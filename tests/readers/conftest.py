import pytest


@pytest.fixture
def save(tmp_path):
    def write(data, name="input.txt"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write
