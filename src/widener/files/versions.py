"""The one check of a stored format's version."""

from collections.abc import Callable

from widener.errors import WidenerError, quote


def check_format(
    found: object, current: int, what: object, error: Callable[[str], Exception] = WidenerError
) -> int:
    """The version that `what` was stored in: this release's or an earlier one, never a later."""
    if not isinstance(found, int | float) or found not in range(1, current + 1):
        later = isinstance(found, int) and found > current
        raise error(
            f"{what} has format {quote(found)}, and this release reads up to {current}. "
            + ("Upgrade widener." if later else "Check that widener wrote it.")
        )
    return int(found)
