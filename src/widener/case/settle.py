"""Resolving and deciding, done only when something that they depend on has changed."""

from dataclasses import asdict, replace

from widener.case.decide import decide, decided_so_far
from widener.case.resolve import resolve
from widener.case.review import history, joins
from widener.case.store import Case, Progress, fingerprint, quiet
from widener.names.joins import Join
from widener.redaction.policy import Policy
from widener.redaction.stand_ins.key import Key


def settle(
    case: Case,
    policy: Policy,
    style: history.Style,
    key: Key | None,
    progress: Progress = quiet,
    *,
    resuming: bool = False,
) -> str:
    """Returns a fingerprint of all that the copies depend on.

    With `resuming`, the key that this case wrote counts as the one that it started from. Or else
    a run that was killed after saving it would go on with other names than it began with.
    """
    chosen = history.choices(case)
    if case.get("reviewed"):
        joins.store(case, [Join.from_dict(one) for one in chosen.joins])
    texts = case.get("read"), history.run_of(case), case.get("found")
    masking = asdict(replace(policy, reasons={})), style, chosen.unticked, chosen.least
    wanted = {
        "asked": fingerprint(texts, masking, joins.standing(case)),
        "decided": decided_so_far(case),
        "key": fingerprint(key and key.text()),
    }
    settled = case.get("settled") or {}
    if resuming and settled.get("wrote") == wanted["key"]:
        wanted["key"] = settled["key"]
    if not wanted.items() <= settled.items():
        is_realistic = style == "realistic"
        case.set("realistic", is_realistic)
        resolve(case, policy, style != "labels", key or (Key() if is_realistic else None), progress)
        decide(case, policy, progress)
        case.set("settled", wanted)
        case.save()
    return fingerprint(wanted, chosen.drawings)


def note_written(case: Case, key: Key) -> None:
    """Before the key's file is written: a review goes on from the numbers that were published."""
    case.set("written key", text := key.text())
    case.set("settled", case.get("settled") | {"wrote": fingerprint(text)})
    case.save()


def review_key(case: Case, style: history.Style | None) -> Key | None:
    """In a review, all files share their numbers."""
    written = case.get("written key")
    return None if style == "labels" else Key.parse(written) if written else Key()
