"""What a person can do on the page. Each is one step of the history, and says what it did."""

import re
from abc import abstractmethod
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, Field, StringConstraints

from widener.case import decide
from widener.case.decide import Decision, Place
from widener.case.read import enter, read_file
from widener.case.review import history, joins
from widener.case.review.asked import Asked
from widener.case.review.drawings import drawings_of, redrawn
from widener.case.store import Case, File, Progress
from widener.documents.edits import Area, Drawing
from widener.documents.passages import CONTENT
from widener.errors import InputError, UsageError, WidenerError, plural
from widener.labels import LABELS
from widener.redaction.finding.columns import KEEP
from widener.redaction.policy import Base
from widener.server.review import corrections, examples
from widener.server.review.desk import UPLOAD, Desk
from widener.server.review.pages import file_of
from widener.server.review.views import Id, mark_at, reach_of

Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Reason = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
Share = Annotated[float, Field(ge=0, le=1)]
Spot = tuple[Id, Id, Id]  # a Place

_DONE = {
    "masked": "Masked {} as {}",
    "kept": "Kept {} visible",
    "removed": "Marked {} as not a name",
}
_DRAWN = {
    "box": ("boxes", True, "Drew a box on"),
    "unbox": ("boxes", False, "Took a box off"),
    "give": ("given_back", True, "Gave back what was removed from"),
    "remove": ("given_back", False, "Removed again what was given back on"),
}
_STYLES = {"labels": "labels alone", "numbers": "numbers", "realistic": "invented names"}


class Step(BaseModel):
    @abstractmethod
    def take(self, desk: Desk) -> str: ...


class Upload(BaseModel):
    """A file is read and searched by itself, and joins the run with `Add`."""

    name: Annotated[str, StringConstraints(min_length=1, max_length=255)]
    data: Base64Bytes = b""
    encoding: Literal["utf-8", "cp1252", "utf-16"] | None = None
    pasted: bool = False  # and so plain text, whatever it looks like

    def stored(self, desk: Desk, limit: int, progress: Progress) -> int:
        case, name = desk.case, re.sub(r"[\0-\x1f]", " ", re.split(r"[/\\]", self.name)[-1])
        options = replace(desk.asked.reading, format="text" if self.pasted else None)
        options = replace(options, encoding=self.encoding or options.encoding)
        key = f"{UPLOAD}{case.one('SELECT coalesce(max(id), 0) + 1 FROM files')}"
        file = enter(case, File(name if name.strip(". ") else "file", options, data=self.data), key)
        assert file
        read_file(case, file)
        if self.pasted:  # its name is the page's own
            case.run("DELETE FROM passages WHERE file = ? AND role = 'name'", file.id)
        own = f"FROM passages WHERE file = ? AND role IN {CONTENT}"
        if case.one(f"SELECT total(length(text)) {own}", file.id) > limit:
            raise InputError(
                f"{name}: over {limit:,} characters is too much to add here. "
                "Give it to `widener review`, or raise --max-bytes."
            )
        if not self.data.strip():
            raise InputError(f"{name} has no text to mask.")
        desk.find(progress)
        history.arrange(case)
        return file.id


class Add(Step):
    kind: Literal["add"]
    files: Annotated[list[Id], Field(min_length=1)]

    def take(self, desk: Desk) -> str:
        names = [_name_of(desk.case, id) for id in self.files]
        what = f"Added {names[0] if len(names) == 1 else plural(len(names), 'file')}"
        shown = dict.fromkeys(map(str, self.files), True)
        step = history.add_step(desk.case, what, {"files": shown})
        desk.unsettle()
        desk.settle()
        if resumed := corrections.resumed(desk.case, self.files):
            used, decision = resumed
            desk.case.run("DELETE FROM steps WHERE id = ?", step)
            what += ", with the saved corrections"
            shown = {id: True for id in shown if int(id) not in used}
            shown |= {str(id): False for id in used if id not in self.files}
            history.add_step(desk.case, what, {"files": shown}, vars(decision))
        return what


class Show(Step):
    kind: Literal["show"]
    file: Id
    shown: bool

    def take(self, desk: Desk) -> str:
        what = f"{'Brought back' if self.shown else 'Closed'} {_name_of(desk.case, self.file)}"
        return _changed(desk, what, files={str(self.file): self.shown})


class Check(Step):
    kind: Literal["check"]
    file: Id
    checked: bool

    def take(self, desk: Desk) -> str:
        name = _name_of(desk.case, self.file)
        query = "SELECT coalesce(max(id), 0) FROM passages WHERE file = ? AND number >= 0"
        newest = desk.case.one(query, self.file) if self.checked else None
        what = f"Marked {name} as {'checked' if self.checked else 'not checked'}"
        return _changed(desk, what, checked={str(self.file): newest})


class Settle(Step):
    """A decision about a mark, and perhaps about the others of its name."""

    kind: Literal["settle"]
    place: Spot
    status: Literal["masked", "kept", "removed"]
    label: Label
    everywhere: bool = True
    reason: Reason | None = None

    def take(self, desk: Desk) -> str:
        case, mark = desk.case, mark_at(desk.case, self.place)
        said, person = _text_at(case, self.place), desk.policy.tree.is_person(self.label)
        decision = Decision(self.status, reason=self.reason, person=person)
        if not mark:  # a file's name may lose a known name where nothing was found
            decision = replace(decision, marks=[(*self.place, self.label, self.status)])
        else:
            reach = reach_of(case, self.place, self.everywhere)
            is_new = self.status == "masked" or self.label != mark.label
            decision = replace(decision, label=self.label if is_new else None, places=reach.places)
            if self.everywhere:
                onward = case.one("SELECT max(id) + 1 FROM passages")
                decision = replace(decision, onward=onward, doubts=bool(mark.doubt))
            if self.everywhere and reach.has_other_forms and self.status == "masked":
                decision = replace(decision, phrase=mark.text)
        what = _DONE[self.status].format(_quoted(said), self.label)
        what += f", in {plural(len(decision.places) or 1, 'place')}"
        decide.add_decision(case, decision, what)
        return what


class Mask(Step):
    """Something that was missed: a selection, a phrase wherever it stands, or both."""

    kind: Literal["mask"]
    label: Label
    selection: Spot | None = None
    phrase: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] | None = None
    reason: Reason | None = None

    def take(self, desk: Desk) -> str:
        said = _text_at(desk.case, self.selection) if self.selection else self.phrase
        if not said:
            raise UsageError("Type or select the word or name to mask.")
        decision = Decision(
            *("masked", self.label, (), None, self.selection, self.phrase),
            reason=self.reason,
            person=desk.policy.tree.is_person(self.label),
        )
        what = f"Masked {_quoted(said)} as {self.label}"
        if n := decide.add_decision(desk.case, decision, what):
            return f"{what}, in {plural(n, 'place')}"
        return (
            f"Nothing new was masked: {_quoted(said)} is masked already, or is not in these files"
        )


class Join(Step):
    kind: Literal["join"]
    place: Spot
    other: Spot  # which gives the label

    def take(self, desk: Desk) -> str:
        marks = [mark_at(desk.case, one) for one in (self.other, self.place)]
        names = {one.name: _quoted(one.text) for one in marks if one and one.name >= 0}
        if len(names) < 2:
            raise UsageError("To join two names, choose two different ones that are masked.")
        made = [one.to_dict() for one in joins.joining(desk.case, list(names))]
        return _changed(desk, "Joined {1} with {0}".format(*names.values()), joins=made)


class Part(Step):
    kind: Literal["part"]
    place: Spot
    everywhere: bool = True  # or else only in its own document

    def take(self, desk: Desk) -> str:
        if not (mark := mark_at(desk.case, self.place)):
            raise UsageError("To part a name, choose one of its mentions.")
        made = joins.parting(desk.case, mark.name, [self.place], not self.everywhere)
        what = f"Made {_quoted(mark.text)} a name of its own{'' if self.everywhere else ' here'}"
        return _changed(desk, what, joins=[one.to_dict() for one in made])


class Choose(Step):
    kind: Literal["choose"]
    base: Base | None = None
    ticked: dict[Label, bool] | None = None
    least: Share | None = None
    style: history.Style | None = None

    def take(self, desk: Desk) -> str:
        try:
            Asked(style=self.style).check_extras()
        except WidenerError as error:
            raise UsageError(str(error)) from None
        said = [
            self.base and f"chose the policy {self.base}",
            *(f"{'' if on else 'un'}ticked {one}" for one, on in (self.ticked or {}).items()),
            self.least is not None and f"set the confidence to {self.least:.2f}",
            self.style and f"chose {_STYLES[self.style]}",
        ]
        what = f"Changed what is masked: {', '.join(one for one in said if one)}"
        return _changed(desk, what, **self.model_dump(exclude={"kind"}, exclude_none=True))


class Column(Step):
    kind: Literal["column"]
    heading: Annotated[str, StringConstraints(min_length=1)]
    label: Label | None  # or "keep"; None has each cell read as before

    def take(self, desk: Desk) -> str:
        name = f"the column {_quoted(self.heading)}"
        done = {None: f"Left {name} to be read as before", KEEP: f"Kept {name} visible"}
        what = done.get(self.label, f"Masked {name} as {self.label}")
        return _changed(desk, what, columns={self.heading: self.label})


class NewLabel(Step):
    kind: Literal["label"]
    label: Label
    parent: Label | None = None

    def take(self, desk: Desk) -> str:
        label = re.sub(r"\s+", "_", self.label).upper()
        if not re.fullmatch(r"[^\W\d_]\w*", label):
            raise UsageError("A label is made of letters and digits, as in CLIENT.")
        if label in LABELS or label == KEEP.upper():
            raise UsageError(f"{label} is built in. Give your label another name.")
        if self.parent not in (None, *LABELS):
            raise UsageError(f"A label is a kind of one of {', '.join(LABELS)}.")
        return _changed(desk, f"Added the label {label}", labels={label: self.parent})


class Example(Step):
    """A person says that their own labels are right in a stretch of text."""

    kind: Literal["example"]
    place: Spot

    def take(self, desk: Desk) -> str:
        what = f"Accepted {_quoted(_text_at(desk.case, self.place))} as an example"
        return _changed(desk, what, examples=examples.accepted(desk, self.place))


class Draw(Step):
    kind: Literal["draw"]
    file: Id
    page: str
    title: Annotated[str, StringConstraints(max_length=1000)] = "a page"
    action: Literal["box", "unbox", "give", "remove"]
    area: tuple[Share, Share, Share, Share]

    def take(self, desk: Desk) -> str:
        file, area = file_of(desk.case, self.file), Area(*self.area)
        if area.left >= area.right or area.top >= area.bottom:
            raise UsageError("That box covers nothing. Draw it on the page.")
        drawing = drawings_of(desk.case, file).get(self.page, Drawing())
        field, is_added, done = _DRAWN[self.action]
        areas = [one for one in getattr(drawing, field) if one != area] + [area] * is_added
        change = redrawn(file, self.page, drawing._replace(**{field: areas}))
        return _changed(desk, f"{done} {self.title} of {file.name}", **change)


class Travel(Step):
    kind: Literal["undo", "redo"]

    def take(self, desk: Desk) -> str:
        step = (decide.undo if self.kind == "undo" else decide.redo)(desk.case)
        return f"{self.kind.title()}ne: {step.what}" if step else f"There is nothing to {self.kind}"


AnyStep = Annotated[
    Add
    | Show
    | Check
    | Settle
    | Mask
    | Join
    | Part
    | Choose
    | Column
    | NewLabel
    | Example
    | Draw
    | Travel,
    Field(discriminator="kind"),
]


def _changed(desk: Desk, what: str, **change: Any) -> str:
    history.add_step(desk.case, what, change)
    return what


def _name_of(case: Case, file: int) -> str:
    if (name := case.one("SELECT name FROM files WHERE id = ?", file)) is None:
        raise UsageError("The case has no such file. Reload the page.")
    return str(name)


def _text_at(case: Case, place: Place) -> str:
    id, start, end = place
    text = case.one("SELECT text FROM run WHERE id = ?", id)
    if text is None or not start < end <= len(text):
        raise UsageError("That text is no longer in the case. Reload the page.")
    return str(text[start:end])


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text[:60]}{'…' * (len(text) > 60)}”"
