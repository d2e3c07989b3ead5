"""URLs as they may be printed and stored."""

import re
from hashlib import sha256

_PASSWORD = re.compile(r"(?<=://)[^/?#]*@")
_SECRET_NAME = re.compile(
    r"token|key|secret|sig|pass|pwd|auth|cred|session|jwt|code|expires|^x-(amz|goog)-", re.I
)
_HARMLESS = re.compile(r"[\w.-]{0,12}|[a-z]{1,16}([_-][a-z]{1,16})*|~[0-9a-f]{12}", re.A)


def without_secrets(url: str) -> str:
    """Less its password, its fragment, and whatever its query calls a token, a key or the like.

    Any other value that is not short or plain words could be one too. It gives way to a hash, which
    still tells two addresses apart. Text that is no URL is left as it is.
    """
    if "://" not in url:
        return url
    address, _, query = _PASSWORD.sub("", url, count=1).partition("#")[0].partition("?")
    fields = (field.partition("=") for field in query.split("&") if field)
    kept = [
        f"{_shown(name)}{equals}{_shown(value)}"
        for name, equals, value in fields
        if not _SECRET_NAME.search(name)
    ]
    return f"{address}?{'&'.join(kept)}" if kept else address


def without_addresses(text: str) -> str:
    """A library's message, less the password and query of any address that it quotes."""
    return re.sub(r"(?<=://)[^/\s]*@|\?\S+", "", text)


def _shown(value: str) -> str:
    if _HARMLESS.fullmatch(value):
        return value
    return f"~{sha256(value.encode(errors='replace')).hexdigest()[:12]}"
