"""Response headers that routes declare, and conditional requests."""

from litestar.datastructures import ResponseHeader


def cache_control(value: str) -> ResponseHeader:
    description = "What caches may keep. A seat's secrets stay out of shared ones."
    return ResponseHeader("Cache-Control", value=value, description=description, required=True)


def _set_by_handler(name: str, description: str) -> ResponseHeader:
    return ResponseHeader(name, documentation_only=True, description=description, required=True)


NEVER_STORE = cache_control("no-store")
REVALIDATE = cache_control("no-cache")
CONTENT_DISPOSITION = _set_by_handler("Content-Disposition", "A name for the file.")
ETAG = _set_by_handler("ETag", "Differs by version and by viewer.")
LOCATION = _set_by_handler("Location", "The path at which to read it.")


def is_current(etag: str, if_none_match: str | None) -> bool:
    """Compares weakly, as RFC 9110 asks: a proxy that compresses weakens our tags."""
    if if_none_match is None:
        return False
    tags = [tag.strip().removeprefix("W/") for tag in if_none_match.split(",")]
    return etag.removeprefix("W/") in tags or tags == ["*"]
