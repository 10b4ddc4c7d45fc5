"""What a library should hold, in dictionaries: the manual's rules with none of the machinery."""

from dataclasses import dataclass, field

_SAID = ("entered", "imported", "unit")


@dataclass
class Thing:
    name: str | None  # its path below the root; None once it has gone
    content: int
    entered: str | None = None  # a person's caption; "" has cleared it
    imported: str | None = None
    unit: int | None = None

    @property
    def is_edited(self):
        return any(getattr(self, source) is not None for source in _SAID)


@dataclass
class Model:
    units: dict[int, str]  # their captions
    things: dict[int, Thing] = field(default_factory=dict)
    disk: dict[str, int] = field(default_factory=dict)  # contents by name, removed ones too
    changes: list[tuple[int, dict]] = field(default_factory=list)  # each with what it replaced

    @property
    def present(self):
        return {id: thing for id, thing in self.things.items() if thing.name}

    @property
    def kept_out(self):
        return self.disk.keys() - {thing.name for thing in self.things.values()}

    def gone_with(self, content):
        return {id for id, t in self.things.items() if not t.name and t.content == content}

    def caption(self, id):
        thing = self.things[id]
        said = (thing.entered, thing.imported, self.units.get(thing.unit))
        return next((caption for caption in said if caption is not None), None) or None

    def say(self, source, values):
        """Returns what was there before, wherever it differs."""
        before = {(id, source): getattr(self.things[id], source) for id in values}
        for id, value in values.items():
            setattr(self.things[id], source, value)
        return {key: old for key, old in before.items() if old != values[key[0]]}

    def undo(self):
        change, replaced = self.changes.pop()
        for (id, source), value in replaced.items():
            setattr(self.things[id], source, value)
        return change

    def remove(self, id):
        self.things[id].name = None
        if self.things[id].is_edited:
            self.changes = []  # what undoing does to a removed file's values is not modelled
        else:
            self._erase_history(id)
            del self.things[id]

    def prune(self):
        gone = self.things.keys() - self.present.keys()
        for id in gone:
            self._erase_history(id)
            del self.things[id]
        return len(gone)

    def _erase_history(self, id):
        rest = ((c, {key: v for key, v in was.items() if key[0] != id}) for c, was in self.changes)
        self.changes = [(change, replaced) for change, replaced in rest if replaced]
