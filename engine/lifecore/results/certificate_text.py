"""Anyone may have written a certificate, so its JSON is read within a limit on memory."""

import json
from typing import Any

from lifecore.engines.work import memory_for
from lifecore.errors import CertificateError

_BYTES_PER_CHARACTER = 20  # on its way from a table to a worker, text is copied several times
_BYTES_PER_VALUE = 200  # more than Python takes for any list, number or key


def most_characters(effort: float) -> int:
    """Returns the length of the longest certificate that is read at some effort."""
    return memory_for(effort) // _BYTES_PER_CHARACTER


def check_size(certificate: str, effort: float) -> None:
    """Refuses text that would take more memory to read than a pattern may have."""
    if len(certificate) > most_characters(effort):
        raise CertificateError(f"it is over {most_characters(effort):,} characters long")
    most_values = memory_for(effort) // _BYTES_PER_VALUE
    if sum(map(certificate.count, ",:[")) > most_values:
        raise CertificateError(f"it has over {most_values:,} values")


def loaded(certificate: object, effort: float) -> Any:
    """Returns a certificate's parsed JSON, or raises CertificateError if it cannot be read."""
    if certificate is None:
        raise CertificateError("there is no certificate, as for a pattern that is unsettled")
    if not isinstance(certificate, str):
        raise CertificateError(f"a certificate is JSON text, not {type(certificate).__name__}")
    check_size(certificate, effort)
    try:
        return json.loads(certificate)
    except (ValueError, RecursionError) as error:
        raise CertificateError(f"it is not JSON: {error}") from None
