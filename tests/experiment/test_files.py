import pytest

from pltool import PltoolError
from pltool._experiment import load
from pltool._experiment.files import decode

TEXT = '# Café × 2\nlab = "game"\n[problem]\nkind = "typed"\nminimize = "x² + y² × 2"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "saved.toml"
    path.write_text(TEXT, encoding=encoding, newline=newline)
    assert load(path).problem.minimize == "x² + y² × 2"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "lab: it is missing"),
        (b'lab = "game"\nepsilon = 0,5', "line 2"),
        ("lab = “game”".encode(), "straight quotes"),
        ('lab =\u00a0"game"'.encode(), "column 6.*no-break space"),
        (b'```toml\nlab = "game"\n```', "backticks"),
        (b'lab = "GAME"', "Did you mean game"),
        (b"x = " + b"[" * 5000, "too deeply|not valid TOML"),
        (b"#" * 1_000_001, "past the limit"),
    ],
    ids=["empty", "comma", "quotes", "unseen", "fenced", "capitals", "nested", "huge"],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, message):
    path = tmp_path / "bad.toml"
    path.write_bytes(content)
    with pytest.raises(PltoolError, match=message):
        load(path)


@pytest.mark.parametrize(
    ("source", "message"),
    [("absent.toml", "No such file"), ("lense", "Did you mean lens"), (3, "mapping")],
)
def test_an_unknown_source_is_refused(source, message):
    with pytest.raises(PltoolError, match=message):
        load(source)


def test_valid_utf8_is_never_taken_for_windows_1252():
    text = '# 贩咳扒禾\nlab = "game"'
    assert decode(text.encode(), "It") == text
