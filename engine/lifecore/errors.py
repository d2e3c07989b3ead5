"""These are the errors that lifecore raises on purpose."""


class PatternError(ValueError):
    """A pattern or rule cannot be read or run. The message gives the cause."""


class TooLargeError(PatternError):
    """A pattern, or what is asked of it, is past a stated limit."""


class TooManyCellsError(TooLargeError):
    """A request was refused before anything was done, so whatever was running can go on."""


class NotEstablishedError(Exception):
    """A figure cannot be found exactly. The message says why; the figure becomes null."""


class CertificateError(ValueError):
    """A certificate is malformed, false, or too costly to check. The message says which."""
