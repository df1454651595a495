"""The battle's state: esper entities under stable ids, made of small frozen components."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any, ClassVar, Concatenate, Literal, ParamSpec, TypeVar, TypeVarTuple

import esper
from msgspec import Struct

from game.engine.memos import DOUBTED, FRESH, STALE, Memo, unsettle
from game.engine.setup import Setup

Span = Literal["phase", "turn", "round", "battle"]
BATTLE = "battle"  # the entity that holds what there is only one of: the clock, the score, the outcome


class Component(Struct, frozen=True, omit_defaults=True, tag_field="is"):
    """Subclasses give a `tag`, their name in saves. The engine drops a component when the span it `lasts` ends."""

    lasts: ClassVar[Span] = "battle"


C = TypeVar("C", bound=Component)
P = ParamSpec("P")
R = TypeVar("R")
Args = TypeVarTuple("Args")
Snapshot = dict[tuple[str, str], Component]  # by entity and tag


class Change(Struct, frozen=True, array_like=True):
    """An entity's new component, or the tag of one that it lost."""

    entity: str
    to: Any

    def apply(self, snapshot: Snapshot) -> None:
        if isinstance(self.to, str):
            snapshot.pop((self.entity, self.to), None)
        else:
            snapshot[self.entity, tag_of(type(self.to))] = self.to


def tag_of(kind: type[Component]) -> str:
    return str(kind.__struct_config__.tag)


def component_types() -> dict[str, type[Component]]:
    """Every component that has been imported, by tag."""
    kinds = Component.__subclasses__()
    for kind in kinds:
        kinds += kind.__subclasses__()
    return {tag_of(kind): kind for kind in kinds}


class World:
    """The only door to esper, which keeps its worlds in module globals. Never share worlds between threads."""

    _numbers: ClassVar[Iterator[int]] = itertools.count()
    _abandoned: ClassVar[list[str]] = []

    def __init__(self, setup: Setup, snapshot: Mapping[tuple[str, str], Component] | None = None) -> None:
        self.setup = setup
        self._name = f"titanfield-{next(self._numbers)}"
        self._entities: dict[str, int] = {}
        self._ids: dict[int, str] = {}
        self._queries: dict[type[Component], tuple[str, ...]] = {}
        self._memos: dict[Hashable, dict[Hashable, Any]] = {}
        self._traced: defaultdict[Hashable, dict[Hashable, Memo]] = defaultdict(dict)
        self._reader: Memo | None = None  # the traced query that is being worked out
        # By what was read: an entity and a kind for one component, a kind for all of it, or (kind,) for who has one.
        self._read_by: defaultdict[Hashable, set[Memo]] = defaultdict(set)
        self._changes: list[Change] = []
        self._replaced: list[tuple[str, type[Component], Component | None]] | None = None  # while `supposing`
        self.version = 0
        esper.switch_world(self._name)
        while self._abandoned:
            esper.delete_world(self._abandoned.pop())
        for (entity, _), component in (snapshot or {}).items():
            self.set(entity, component)
        self._changes.clear()

    def __del__(self) -> None:
        # The collector may run inside another world's call, so the next world to be made does the deleting.
        self._abandoned.append(self._name)

    def find(self, entity: str, kind: type[C]) -> C | None:
        if esper.current_world != self._name:
            esper.switch_world(self._name)
        if self._reader is not None:
            self._read_by[entity, kind].add(self._reader)
        return esper.try_component(self._entities.get(entity, 0), kind)

    def get(self, entity: str, kind: type[C]) -> C:
        component = self.find(entity, kind)
        if component is None:
            raise KeyError(f"{entity} has no {kind.__name__}")
        return component

    def has(self, entity: str, kind: type[Component]) -> bool:
        return self.find(entity, kind) is not None

    def the(self, kind: type[C]) -> C:
        return self.get(BATTLE, kind)

    def having(self, kind: type[Component], *others: type[Component]) -> tuple[str, ...]:
        """The entities with all these components, in id order: esper's own order changes after a reload."""
        if self._reader is not None:
            self._read_by[kind,].add(self._reader)
        if (found := self._queries.get(kind)) is None:
            self._select()
            found = self._queries[kind] = tuple(sorted(self._ids[number] for number, _ in esper.get_component(kind)))
        for other in others:
            found = tuple(entity for entity in found if self.has(entity, other))
        return found

    def each(self, kind: type[C]) -> list[tuple[str, C]]:
        return [(entity, self.get(entity, kind)) for entity in self.having(kind)]

    def set(self, entity: str, *components: Component) -> None:
        """Add or replace components, making the entity if it is new."""
        self._select()
        if entity not in self._entities:
            self._entities[entity] = number = esper.create_entity()
            self._ids[number] = entity
        for component in components:
            old = self.find(entity, type(component))
            if old is None:
                self._queries.pop(type(component), None)
            if old != component:
                esper.add_component(self._entities[entity], component)
                self._changed(entity, type(component), old, component)

    def drop(self, entity: str, *kinds: type[Component]) -> None:
        for kind in kinds:
            if (old := self.find(entity, kind)) is not None:
                esper.remove_component(self._entities[entity], kind)
                self._queries.pop(kind, None)
                self._changed(entity, kind, old, None)

    def components(self, entity: str) -> tuple[Component, ...]:
        self._select()
        held: tuple[Component, ...] = esper.components_for_entity(self._entities[entity])
        return tuple(sorted(held, key=lambda component: tag_of(type(component))))

    def delete(self, entity: str) -> None:
        self.drop(entity, *map(type, self.components(entity)))

    def snapshot(self) -> Snapshot:
        return {
            (entity, tag_of(type(component))): component
            for entity in sorted(self._entities)
            for component in self.components(entity)
        }

    def copy(self) -> "World":
        return World(self.setup, self.snapshot())

    @contextmanager
    def supposing(self) -> Iterator[None]:
        """Take back the changes made inside, as if they had never been. Far cheaper than a copy; never yield in it."""
        outer, recorded, version = self._replaced, len(self._changes), self.version
        replaced = self._replaced = []
        try:
            yield
        finally:
            self._replaced = None
            for entity, kind, old in reversed(replaced):
                if old is None:
                    self.drop(entity, kind)
                else:
                    self.set(entity, old)
            del self._changes[recorded:]
            self._replaced, self.version = outer, version

    def apply(self, changes: tuple[Change, ...]) -> None:
        """Follow another world, as a replay or an animation does."""
        for change in changes:
            if isinstance(change.to, str):
                held = self.components(change.entity) if change.entity in self._entities else ()
                self.drop(change.entity, *(kind for kind in map(type, held) if tag_of(kind) == change.to))
            else:
                self.set(change.entity, change.to)
        self._changes.clear()

    def take_changes(self) -> tuple[Change, ...]:
        changes = tuple(self._changes)
        self._changes.clear()
        return changes

    def _select(self) -> None:
        if esper.current_world != self._name:
            esper.switch_world(self._name)

    def _changed(self, entity: str, kind: type[Component], old: Component | None, new: Component | None) -> None:
        came_or_went = old is None or new is None
        self._changes.append(Change(entity, tag_of(kind) if new is None else new))
        if self._replaced is not None:
            self._replaced.append((entity, kind, old))
        self.version += 1
        for reader in _READERS.get(kind, ()):
            self._memos.pop(reader, None)
        for reader in _PRESENCE_READERS.get(kind, ()) if came_or_went else ():
            self._memos.pop(reader, None)
        for reader in _OWN_READERS.get(kind, ()):
            self._memos.get(reader, {}).pop((entity,), None)
        if self._read_by:
            for read in ((entity, kind), kind, (kind,) if came_or_went else None):
                unsettle(self._read_by.pop(read, ()), STALE)

    def _refresh(self, memo: Memo) -> None:
        for source in memo.sources if memo.state == DOUBTED else ():
            if source.state != FRESH:
                self._refresh(source)
                if memo.state == STALE:
                    break
        if memo.state == DOUBTED:
            memo.state = FRESH
            return
        memo.forget_sources()
        outer, self._reader = self._reader, memo
        try:
            memo.settle(memo.query(self, *memo.args))
        finally:
            self._reader = outer


_READERS: dict[type[Component], list[Hashable]] = {}
_PRESENCE_READERS: dict[type[Component], list[Hashable]] = {}
_OWN_READERS: dict[type[Component], list[Hashable]] = {}
_NAMED = object()  # keeps calls with keyword arguments apart from those without
Query = Callable[Concatenate[World, P], R]


def derived(
    *reads: type[Component], present: tuple[type[Component], ...] = (), own: tuple[type[Component], ...] = ()
) -> Callable[[Query[P, R]], Query[P, R]]:
    """Remember a query's answers until a component that it `reads` changes.

    In a large battle every move would end every memory, so two narrower kinds of reading last longer: it asks only
    whether those in `present` are there, and reads those in `own` only on its one, positional, argument.
    """

    def decorate(query: Query[P, R]) -> Query[P, R]:
        for readers, kinds in ((_READERS, reads), (_PRESENCE_READERS, present), (_OWN_READERS, own)):
            for kind in kinds:
                readers.setdefault(kind, []).append(query)

        broadly: tuple[Hashable, ...] = (*reads, *((kind,) for kind in present))

        @wraps(query)
        def remembered(world: World, /, *args: P.args, **kwargs: P.kwargs) -> R:
            if world._reader is not None:
                for read in (*broadly, *((args[0], kind) for kind in own)) if own else broadly:
                    world._read_by[read].add(world._reader)
            key = (_NAMED, args, *kwargs.items()) if kwargs else args
            try:
                answer: R = world._memos[query][key]
            except KeyError:
                answer = world._memos.setdefault(query, {})[key] = query(world, *args, **kwargs)
            return answer

        return remembered

    return decorate


def traced(query: Callable[[World, *Args], R]) -> Callable[[World, *Args], R]:
    """Remember each of a query's answers until the very components that it was worked out from change.

    The first answer costs more than with `derived`, but one unit's move leaves what is known of the others standing.
    Its memories are never dropped, so its arguments should be ids, not points. It must not catch another's errors.
    """

    @wraps(query)
    def remembered(world: World, /, *args: *Args) -> R:
        memos = world._traced[query]
        memo = memos.get(args) or memos.setdefault(args, Memo(query, args))
        if memo.state != FRESH:
            world._refresh(memo)
        if (reader := world._reader) is not None:
            reader.sources[memo] = None
            memo.readers.add(reader)
        answer: R = memo.answer
        return answer

    return remembered
