"""One HTTP download, with time-outs, retries and a size limit."""

import re
import time
from dataclasses import dataclass

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from lifelex import limits
from lifelex.errors import LifelexError
from lifelex.progress import progress_bar
from lifelex.text import without_password

_RETRIES = Retry(
    total=3,
    backoff_factor=0.5,
    status_forcelist=(429, 500, 502, 503, 504),
    retry_after_max=300,
    raise_on_status=False,
)
# What a server says about its copy, and the header that asks whether that still holds.
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


@dataclass(frozen=True)
class Download:
    body: bytes
    conditions: dict[str, str]  # the headers with which to ask for this only if it has changed


def download(url: str, earlier: Download | None = None, *, patient: bool = True) -> Download:
    """Get `url`, or `earlier` if the server says that it is current.

    A caller that has something else to go on with is not `patient`: it gets one short try.
    """
    headers = {"User-Agent": "lifelex", **(earlier.conditions if earlier else {})}
    try:
        with requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=_RETRIES if patient else 0))
            timeout = (10, 20) if patient else (2, 4)
            with session.get(url, headers=headers, stream=True, timeout=timeout) as response:
                if earlier and response.status_code == 304:
                    return earlier
                if response.status_code != 200:
                    raise ValueError(f"HTTP {response.status_code} {response.reason}")
                conditions = {
                    ask: response.headers[said]
                    for said, ask in _CONDITIONS.items()
                    if said in response.headers
                }
                return Download(_body(response), conditions)
    except (requests.RequestException, ValueError) as error:
        raise LifelexError(without_password(f"{url}: {_cause(error)}")) from error


def _body(response: requests.Response) -> bytes:
    declared = int(response.headers.get("Content-Length", 0))
    deadline = time.monotonic() + limits.DOWNLOAD_SECONDS
    body = bytearray()
    chunks = response.iter_content(1 << 14)
    with progress_bar("Downloading", declared or None, "B") as advance:
        while max(declared, len(body)) <= limits.DOWNLOAD_BYTES:
            if not (chunk := next(chunks, b"")):
                break
            if time.monotonic() > deadline:
                raise ValueError(f"the download took more than {limits.DOWNLOAD_SECONDS} s")
            body += chunk
            advance(len(chunk))
        else:
            raise ValueError(
                f"over the download limit of {limits.megabytes(limits.DOWNLOAD_BYTES)}"
            )
    if not body:
        raise ValueError("the server sent an empty body")
    return bytes(body)


def _cause(error: BaseException) -> str:
    """The innermost reason, without the layers that requests and urllib3 wrap around it."""
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the connection was dropped part-way"
    while inner := error.__cause__ or error.__context__:
        error = inner
    return re.sub(r"^\[Errno -?\d+\] ", "", str(error))
