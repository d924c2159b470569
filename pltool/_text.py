"""A saved file's bytes -> its text, for tables, experiments and lessons alike."""

from charset_normalizer import from_bytes

WINDOWS = "cp1252"


def decoded(content: bytes) -> tuple[str, str] | None:
    """The text and its encoding, or None if the bytes are not text."""
    encodings = ["utf_8", "utf_16", "utf_32", WINDOWS]
    readings = from_bytes(content, cp_isolation=encodings, threshold=10, preemptive_behaviour=False)
    # Almost any bytes pass for Windows-1252, so it comes last however likely it looks.
    match = min(readings, key=lambda reading: reading.encoding == WINDOWS, default=None)
    return None if match is None else (str(match), match.encoding)
