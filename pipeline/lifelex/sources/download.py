"""One HTTP download, with time-outs, retries and a size limit."""

import re
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Thread

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import HTTPError, InvalidHeader, ProtocolError, ReadTimeoutError
from urllib3.util import Retry

from lifelex import limits
from lifelex.errors import LifelexError
from lifelex.system.addresses import without_addresses, without_secrets
from lifelex.system.console import progress_bar
from lifelex.system.waiting import any_is_done


class NotFoundError(LifelexError):
    """The server has nothing at that address."""


class _Retry(Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        """One that makes no sense leaves the usual wait."""
        try:
            return super().parse_retry_after(retry_after)
        except (InvalidHeader, ValueError, OverflowError):
            return 0


_RETRIES = _Retry(
    total=3,
    backoff_factor=0.5,
    status_forcelist=(429, 500, 502, 503, 504),
    retry_after_max=300,
    raise_on_status=False,
)
_TIMEOUT, _SHORT_TIMEOUT = (10.0, 20.0), (2.0, 4.0)  # seconds to connect, and between bytes
_HEADERS = {"User-Agent": "lifelex", "Accept-Encoding": "identity"}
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
    seconds = limits.DOWNLOAD_SECONDS if patient else limits.SHORT_DOWNLOAD_SECONDS
    retries, timeout = (_RETRIES, _TIMEOUT) if patient else (Retry(0), _SHORT_TIMEOUT)
    outcome: Future[Download] = Future()

    def run() -> None:
        try:
            outcome.set_result(_get(url, earlier, retries, timeout))
        except Exception as error:
            outcome.set_exception(error)

    # Sockets time out only between bytes, so the deadline is kept from outside.
    Thread(target=run, daemon=True).start()
    if not any_is_done([outcome], seconds):
        raise LifelexError(f"{without_secrets(url)}: the download took more than {seconds} s")
    try:
        return outcome.result()
    except (OSError, HTTPError, ValueError, NotFoundError) as error:
        kind = NotFoundError if isinstance(error, NotFoundError) else LifelexError
        raise kind(f"{without_secrets(url)}: {without_addresses(_cause(error))}") from None


def _get(
    url: str, earlier: Download | None, retries: Retry, timeout: tuple[float, float]
) -> Download:
    headers = _HEADERS | (earlier.conditions if earlier else {})
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retries))
        with session.get(url, headers=headers, stream=True, timeout=timeout) as response:
            if earlier and response.status_code == 304:
                return earlier
            if response.status_code != 200:
                kind = NotFoundError if response.status_code == 404 else ValueError
                raise kind(f"HTTP {response.status_code} {response.reason}")
            conditions = {
                ask: response.headers[said]
                for said, ask in _CONDITIONS.items()
                if said in response.headers
            }
            try:
                return Download(_body(response), conditions)
            except (ProtocolError, ReadTimeoutError) as error:  # urllib3 leaves streams to us
                retries = (response.raw.retries or retries).increment("GET", url, error=error)
    retries.sleep()
    return _get(url, earlier, retries, timeout)


def _body(response: requests.Response) -> bytes:
    """The bytes as sent. urllib3 would decode half a gzip stream, which `unpack` refuses."""
    declared, body = response.raw.length_remaining, bytearray()
    with progress_bar("Downloading", declared, "B") as advance:
        for chunk in response.raw.stream(1 << 14, decode_content=False):
            body += chunk
            advance(len(chunk))
            if max(declared or 0, len(body)) > limits.DOWNLOAD_BYTES:
                limit = limits.megabytes(limits.DOWNLOAD_BYTES)
                raise ValueError(f"over the download limit of {limit}")
    if not body:
        raise ValueError("the server sent an empty body")
    return bytes(body)


def _cause(error: BaseException) -> str:
    """The innermost reason, without the layers that requests and urllib3 wrap around it."""
    if isinstance(error.__cause__, ProtocolError):
        return "the connection was dropped part-way"
    while inner := error.__cause__ or error.__context__:
        error = inner
    return re.sub(r"^\[Errno -?\d+\] ", "", str(error))
