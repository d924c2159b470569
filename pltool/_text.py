"""A saved file's bytes -> its text, for tables, experiments and lessons alike."""

WINDOWS = "cp1252"
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", WINDOWS)


def decoded(content: bytes) -> tuple[str, str] | None:
    """The text and its encoding, or None if the bytes are not text."""
    import chardet  # A run that reads no file does without it.

    # Our files hold too little prose to tell one legacy code page from another.
    encoding = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    try:
        return (content.decode(encoding), encoding) if encoding else None
    except UnicodeDecodeError:
        return None
