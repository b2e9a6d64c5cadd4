"""The one place where a file that a person saved becomes text."""

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str | None:
    """None if it is no text. Grids of dots look like noise to the library, so its bound on noise is lifted."""
    import charset_normalizer  # Here, so that a command which reads no text starts without it.

    match = charset_normalizer.from_bytes(data, threshold=float("inf"), cp_isolation=_ENCODINGS).best()
    return None if match is None else str(match)
