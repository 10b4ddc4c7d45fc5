"""The one entry object. Each verb imports its machinery on first use, so starting is quick."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self, Unpack

from findsight.core.paths import PathLike
from findsight.encoders.models import Encoders
from findsight.encoders.pytorch.devices import checked_device
from findsight.ingest.model_choice import ModelChoice
from findsight.store.disk import default_library
from findsight.store.folder import Store

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from findsight.catalogue.edits import Changes
    from findsight.catalogue.view import Catalogue
    from findsight.cluster.shards import Shards
    from findsight.core.accounts import Account
    from findsight.core.annotations import Annotation, Cue
    from findsight.core.fetching import CrawlChoices, FetchReport, SourceChoices
    from findsight.core.imports import ImportChoices, ImportReport
    from findsight.core.items import FormatName, Hits, Item, Line, Reason, Tracing
    from findsight.core.matching import KeypointScore
    from findsight.core.places import Suggestion
    from findsight.core.progress import OnProgress
    from findsight.core.reports import AddReport, CheckReport, RemoveReport, Skipped, Status
    from findsight.ingest.background import Background
    from findsight.ingest.choices import Descriptors
    from findsight.ingest.restoring import RestoreReport
    from findsight.interchange.clips import Clip
    from findsight.interchange.evaluating import Evaluation, Judgements, Topics
    from findsight.interchange.exporting import Export, Exported
    from findsight.interchange.iiif.serving import Iiif
    from findsight.interchange.iiif.shares import Shares
    from findsight.interchange.job import ExportReport
    from findsight.interchange.skos.vocabulary import Vocabulary
    from findsight.scoped import Viewers
    from findsight.search.engine import Engine
    from findsight.search.options import GivenMarks, Items, Method
    from findsight.search.preview import Preview
    from findsight.search.query import Example, PictureSource, Query
    from findsight.store.backups import Backup
    from findsight.store.snapshots import Snapshots
    from findsight.tasks.accounts.access import Access
    from findsight.tasks.accounts.accounts import Accounts
    from findsight.tasks.browsing.hierarchy import Browse
    from findsight.tasks.collecting.albums import Albums, Members
    from findsight.tasks.collecting.searches import Searches
    from findsight.tasks.comments import Comments
    from findsight.tasks.describing.manifestations import Manifestations
    from findsight.tasks.describing.schemes import Schemes
    from findsight.tasks.describing.units import Units
    from findsight.tasks.duplicates.copies import Copies
    from findsight.tasks.duplicates.results import Duplicates
    from findsight.tasks.editing import EditReport
    from findsight.tasks.exploring.explore import Explore
    from findsight.tasks.history.history import History
    from findsight.tasks.labels.labels import Labels
    from findsight.tasks.labels.options import Choices
    from findsight.tasks.labels.results import Classification
    from findsight.tasks.places.places import Places
    from findsight.tasks.player import Player
    from findsight.tasks.workspace import Workspace


class Library:
    """An index of picture collections, kept in the folder `path`, which is created when missing.

    Without a path it is the one in FINDSIGHT_LIBRARY, or else in the user's data folder. Any number
    of threads and processes may use one library.

    `model` is a SigLIP or CLIP checkpoint, as a folder or a name on the Hugging Face Hub, or
    "default". `add` or `watch` changes to it, and the library then remembers it. `device`, such
    as "cuda" or "mps", runs the models there. Both need the extra `torch`, except for a folder with
    a copy of the default model, for computers that cannot download it.
    """

    def __init__(
        self,
        path: PathLike | None = None,
        *,
        model: PathLike | None = None,
        device: str | None = None,
    ) -> None:
        self._device = checked_device(device)
        self._store = Store(default_library() if path is None else path)
        try:
            self._choice = ModelChoice(self._store, model)
        except BaseException:
            self._store.close()
            raise
        self._model = self._choice.folder
        self._encoders = Encoders(self._model, device=self._device)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop background work, and release the library's files and models."""
        if copies := vars(self).pop("copies", None):
            copies.stop()
        for cached in ("_viewers", "explore", "_engine", "_catalogue"):
            vars(self).pop(cached, None)
        self._choice.close()
        self._encoders.close()
        self._store.close()

    @property
    def path(self) -> Path:
        return self._store.folder

    def add(
        self,
        *paths: PathLike,
        exclude: str | Sequence[str] = (),
        unexclude: str | Sequence[str] = (),
        patient_fields: bool | None = None,
        cluster: str | None = None,
        progress: OnProgress | None = None,
    ) -> AddReport:
        """Index folders or files, and return when all is searchable. Again, it is a sync.

        Without paths it syncs all that were ever added. The glob patterns in `exclude` are
        remembered until they are named in `unexclude`. `patient_fields` sets whether the library
        takes patients' details from DICOM files. `progress` is called twice a second, from
        another thread, and can cancel the run by raising. `cluster` is the address of a Dask
        scheduler whose workers see the same files and do the work, or "local".
        """
        from findsight.ingest.indexing import index

        included = self.include(
            *paths, exclude=exclude, unexclude=unexclude, patient_fields=patient_fields
        )
        if cluster is None:
            return index(self._store, self._model, included, progress, self._device)
        from findsight.cluster.crew import hired

        with hired(cluster, self._model, included) as crew:
            return index(self._store, self._model, included, progress, self._device, crew)

    def include(
        self,
        *paths: PathLike,
        exclude: str | Sequence[str] = (),
        unexclude: str | Sequence[str] = (),
        patient_fields: bool | None = None,
    ) -> list[str]:
        """Like `add`, but it only takes note, and leaves the work to `watch` or a later `add`."""
        from findsight.ingest.entries import set_patient_fields
        from findsight.ingest.scope import include

        with self._store.catalogue.write() as db:
            set_patient_fields(db, patient_fields)
            included = include(db, self.path, paths, exclude, unexclude)
        self._choice.take_up()
        return included

    def watch(self, *, rescan_seconds: float = 300) -> Background:
        """A context in which the library follows its folders, indexing at low priority."""
        from findsight.ingest.background import Background

        self._choice.take_up()
        return Background(self._store, self._model, rescan_seconds, self._device)

    def sharded(self, cluster: str) -> AbstractContextManager[Shards]:
        """A context in which the workers of `cluster`, named as in `add`, scan for the searches."""
        from findsight.cluster.scanning import sharded

        return sharded(cluster, self._store, self._engine)

    def search(
        self,
        query: str | Query | None = None,
        *,
        where: str | None = None,
        k: int = 20,
        offset: int = 0,
        min_score: float | None = None,
        exact: bool = False,
        sort: str | None = None,
        facets: str | Sequence[str] = (),
        diverse: bool = False,
        group: bool = False,
        relevant: Items = (),
        irrelevant: Items = (),
        targets: Mapping[int, float] | None = None,
        feedback: Method = "learn",
    ) -> Hits:
        """The `k` best hits for `query` among the items that pass the filter `where`.

        Without a query it lists them, newest first. `sort`, such as "date" or "-date", keeps the
        good matches and orders them by that field. `facets` names the fields whose values are
        counted over the good matches. `exact` skips every approximation, and `diverse` puts
        varied hits first. The search learns, by the method `feedback`, from the hits marked
        `relevant` or `irrelevant`, and from `targets`: the scores that some should have, by id.
        With `group`, each video or document is one hit: its best shot or page.
        """
        from findsight.search.options import SearchOptions

        options = SearchOptions.given(
            where=where,
            k=k,
            offset=offset,
            min_score=min_score,
            exact=exact,
            sort=sort,
            facets=facets,
            diverse=diverse,
            group=group,
            relevant=relevant,
            irrelevant=irrelevant,
            targets=targets,
            feedback=feedback,
        )
        with self._catalogue.view() as view:
            return self._engine.search(view, query, options).shown_by(self.preview)

    def explain(
        self, query: str | Query | None, id: int, **marks: Unpack[GivenMarks]
    ) -> list[Reason]:
        """Each query part's and descriptor's share in the item's score, and where it matches.

        `marks` are `relevant`, `irrelevant`, `targets` and `feedback`, as in `search`.
        """
        from findsight.search.options import Marks

        with self._catalogue.view() as view:
            return self._engine.explain(view, query, id, Marks.given(**marks))

    def trace(self, example: Example, *, detail: float = 0.5) -> Tracing:
        """The outlines of a picture as strokes, to edit and search with. `detail` is 0 to 1."""
        with self._catalogue.view() as view:
            return self._engine.trace(view, example, detail)

    def lines(self, drawing: Any) -> bytes:
        """What `Sketch` finds in a picture of a drawing, or a tracing, as a transparent PNG."""
        from findsight.interchange.lines import lines_png

        return lines_png(drawing)

    def save_lines(self, to: PathLike, drawing: Any, *, overwrite: bool = False) -> Path:
        """Write `lines` to a PNG file, to edit and give to `Sketch`."""
        from findsight.interchange.lines import save_lines

        return save_lines(self._store, to, drawing, overwrite=overwrite)

    @cached_property
    def descriptors(self) -> Descriptors:
        from findsight.ingest.choices import Descriptors
        from findsight.ingest.indexing import index

        return Descriptors(
            self._store,
            lambda progress: index(self._store, self._model, [], progress, self._device),
        )

    def duplicates(
        self, *, where: str | None = None, progress: OnProgress | None = None
    ) -> Duplicates:
        """Groups of copies among the items that pass `where`, each with its best copy first.

        Only pairs that no earlier call has seen are compared. `progress` can cancel by raising.
        """
        return self.copies.groups(where, progress)

    def geotag(
        self,
        picture: PictureSource | Item | int | Example,
        *,
        among: str | None = None,
        where: str | None = None,
        k: int = 3,
        keypoints: KeypointScore = "geometry",
    ) -> list[Suggestion]:
        """Where a picture may have been taken, best first. An empty list means no idea.

        The evidence is the geotagged pictures that pass `among` and show the same, as ranked by
        `keypoints`, or that the same camera took moments before or after. `where` means the same
        as `among`. Nothing is changed.
        """
        return self.places.suggest(picture, among=among, where=where, k=k, keypoints=keypoints)

    def classify(
        self, source: PictureSource | Item | int | Preview, **choices: Unpack[Choices]
    ) -> Classification:
        """The label that a picture's nearest labelled neighbours suggest. It saves nothing.

        `field` holds the labels, `among` filters the voters, and `using` names descriptors. With
        `words`, the label is the one of those that the picture shows. `labels` has the rest.
        """
        return self.labels.classify(source, **choices)

    def import_metadata(self, *sources: PathLike, **choices: Unpack[SourceChoices]) -> ImportReport:
        """Import catalogues, or folders of them, as one change that can be undone.

        Records are matched to files by name or identifier; the others wait as units. Importing a
        corrected file again updates what it said. `dry_run` only reports. `columns` maps headings
        to fields, and `match` names the column of file names. `day_first`, `repeated`,
        `namesakes` and `conflicts` settle what is otherwise reported.

        The address of IIIF or OAI-PMH is fetched, with its pictures, which go to the folder `into`.
        """
        from findsight.interchange.fetching.routing import import_sources

        return import_sources(self._workspace, self.add, sources, choices)

    def import_upload(
        self, content: bytes, file_name: str, **choices: Unpack[ImportChoices]
    ) -> ImportReport:
        """Like `import_metadata`, for a file that is given as bytes. Nothing is fetched."""
        from findsight.core.imports import ImportOptions
        from findsight.interchange.importing.sources import import_upload

        return import_upload(self._workspace, content, file_name, ImportOptions(**choices))

    def crawl(self, url: str, **choices: Unpack[CrawlChoices]) -> FetchReport:
        """Fetch and index the pictures of one web site, with the text around them.

        It obeys robots.txt, and stops at the limits on `pages`, `depth`, `megabytes` and `minutes`.
        """
        from findsight.core.fetching import CrawlOptions
        from findsight.interchange.fetching.importing import Fetching

        return Fetching(self._workspace, self.add).crawl(url, CrawlOptions(**choices))

    def export(
        self,
        to: PathLike,
        what: Exported = None,
        *,
        format: FormatName | None = None,
        overwrite: bool = False,
        **options: Any,
    ) -> ExportReport:
        """Write items, an album, a saved search, a query's matches or everything to a file.

        The file's name tells the format: .csv, .xlsx, .json, .zip, .pdf, .edl, .run, .jsonl,
        .dc.xml, .ead.xml, .mp7.xml, .didl.xml or .xmp.zip. `options` are those of `search`,
        `progress`, a `title`, and a TREC run's `topic` and `documents`. Without `k`, a query gives
        all its good matches. A description unit brings all its parts.
        """
        from findsight.interchange.exporting import export

        return export(self._workspace, to, what, format=format, overwrite=overwrite, **options)

    def exporting(self, what: Exported = None, *, format: FormatName, **options: Any) -> Export:
        """Like `export`, but it returns the file's bytes as an iterable, made as they are read."""
        from findsight.interchange.exporting import prepare

        return prepare(self._workspace, what, format, **options)

    def write_sidecars(self, what: Exported = None, **options: Any) -> ExportReport:
        """Merge what people entered or imported into XMP sidecars beside the originals."""
        from findsight.interchange.exporting import write_sidecars

        return write_sidecars(self._workspace, what, **options)

    def clip(
        self,
        to: PathLike,
        item: Item | int,
        *,
        start: float | None = None,
        end: float | None = None,
        overwrite: bool = False,
    ) -> Path:
        """Write a shot or a hit, or its file from `start` to `end` in seconds, as an MP4 file."""
        from findsight.interchange.clips import save

        return save(self._workspace, to, item, start, end, overwrite=overwrite)

    def clipping(
        self, item: Item | int, *, start: float | None = None, end: float | None = None
    ) -> Clip:
        """Like `clip`, but it returns the file's bytes as an iterable."""
        from findsight.interchange.clips import cut

        return cut(self._workspace, item, start, end)

    def evaluate(
        self,
        topics: Topics,
        judgements: Judgements,
        *,
        compare: Mapping[str, Mapping[str, Any]] | None = None,
        measures: Sequence[str] | None = None,
        depth: int = 1000,
        **options: Any,
    ) -> Evaluation:
        """mAP and other `measures` of how well the topics' queries find the relevant documents.

        Both are files, in TREC's formats or CSV, or dicts by topic. `options` are settings, such
        as `using`, `mirror` or `exact`, and `compare` names changes to them to try as well. Also
        `plot` and `run` (files to write), `overwrite`, `documents`, `encoding` and `progress`.
        """
        from findsight.interchange.evaluating import evaluate

        return evaluate(self._workspace, topics, judgements, compare, measures, depth, **options)

    @property
    def browse(self) -> Browse:
        from findsight.tasks.browsing.hierarchy import Browse

        return Browse(self._workspace)

    @cached_property
    def explore(self) -> Explore:
        from findsight.tasks.exploring.explore import Explore

        return Explore(self._workspace)

    @property
    def player(self) -> Player:
        from findsight.tasks.player import Player

        return Player(self._workspace)

    @property
    def albums(self) -> Albums:
        from findsight.tasks.collecting.albums import Albums

        return Albums(self._workspace)

    @property
    def units(self) -> Units:
        from findsight.tasks.describing.units import Units

        return Units(self._workspace)

    @property
    def schemes(self) -> Schemes:
        from findsight.tasks.describing.schemes import Schemes

        return Schemes(self._workspace)

    @property
    def manifestations(self) -> Manifestations:
        from findsight.tasks.describing.manifestations import Manifestations

        return Manifestations(self._workspace)

    @property
    def searches(self) -> Searches:
        from findsight.tasks.collecting.searches import Searches

        return Searches(self._workspace)

    @property
    def comments(self) -> Comments:
        from findsight.tasks.comments import Comments

        return Comments(self._workspace)

    @property
    def vocabulary(self) -> Vocabulary:
        from findsight.interchange.skos.vocabulary import Vocabulary

        return Vocabulary(self._workspace)

    @cached_property
    def copies(self) -> Copies:
        from findsight.tasks.duplicates.copies import Copies

        return Copies(self._workspace)

    @property
    def places(self) -> Places:
        from findsight.tasks.places.places import Places

        return Places(self._workspace)

    @property
    def labels(self) -> Labels:
        from findsight.interchange.label_files import LabelFiles
        from findsight.tasks.labels.labels import Labels

        return Labels(self._workspace, LabelFiles(self._store))

    @cached_property
    def accounts(self) -> Accounts:
        from findsight.tasks.accounts.accounts import Accounts

        return Accounts(self._store.catalogue)

    @property
    def access(self) -> Access:
        from findsight.tasks.accounts.access import Access

        return Access(self._workspace)

    def seen_by(self, account: Account | str | None, *, shared: int | None = None) -> Library:
        """The library as this account may see and use it. None is a visitor without one.

        For a guest, the collection with the id `shared` takes the place of those published.
        """
        return self._viewers.library_for(account, shared)

    @property
    def iiif(self) -> Iiif:
        from findsight.interchange.iiif.serving import Iiif

        return Iiif(self._workspace)

    @property
    def shares(self) -> Shares:
        from findsight.interchange.iiif.shares import Shares

        return Shares(self._workspace, lambda id: self.seen_by(None, shared=id)._workspace)

    def split(self, line: str, *, where: str | None = None) -> Line:
        """The words and the filter in a line such as `dog on a beach date:2019`.

        That filter is narrowed by `where`.
        """
        from findsight.catalogue.search_box import split_line

        with self._catalogue.view() as view:
            return split_line(view, line, where)

    def item(self, id: int) -> Item:
        """The item with this id, and its fields."""
        from findsight.catalogue.items import load_item

        with self._catalogue.view() as view:
            return load_item(view, id)

    def items(self, ids: Sequence[int]) -> list[Item]:
        """Those of `ids` that are still in the library, in the same order."""
        from findsight.catalogue.items import load_items

        with self._catalogue.view() as view:
            return load_items(view, [int(id) for id in ids if view.sees(id)])

    def preview(self, id: int, moment: float | None = None) -> bytes:
        """A small upright JPEG, which is there even when the file's drive is not.

        For a shot, `moment` picks the nearest of its keyframes.
        """
        from findsight.tasks.accounts.previews import preview_for

        return preview_for(self._workspace, id, moment)

    def picture(self, id: int, size: int = 2048) -> bytes:
        """An upright JPEG of at most `size` pixels a side, or the preview if the file is absent."""
        from findsight.ingest.originals import render_item

        return render_item(self.item(id), size) or self.preview(id)

    def original(self, id: int) -> Path:
        """The item's file, if it can be read without a download."""
        from findsight.ingest.originals import local_file

        return local_file(self.item(id))

    def transcript(self, id: int, *, track: str | None = None) -> list[Cue]:
        """The timed lines of a whole video or sound file, or of the video that a shot is from.

        They are its subtitles, or else its speech. `track` names other subtitles, or "speech".
        """
        from findsight.catalogue.annotations import transcript

        with self._catalogue.view() as view:
            return transcript(view, id, track)

    def annotations(self, id: int) -> dict[str, list[Annotation]]:
        """By field, the lines and faces that were found in an item, with their boxes and times."""
        from findsight.catalogue.annotations import annotations_of
        from findsight.catalogue.items import load_item

        with self._catalogue.view() as view:
            return annotations_of(view, load_item(view, id))

    def edit(self, id: int, changes: Changes) -> Item:
        """Set fields in the catalogue, never in the file. "" clears one, and None undoes that."""
        from findsight.tasks.editing import edit_one

        return edit_one(self._workspace, id, changes)

    def edit_many(
        self,
        items: Members | None = None,
        *,
        where: str | None = None,
        set: Changes | None = None,
        add: Changes | None = None,
        remove: Changes | None = None,
        clear: Sequence[str] = (),
    ) -> EditReport:
        """Edit `items`, those that pass `where`, or those that do both, as one change to undo.

        `set` is as in `edit`. `add` and `remove` name values, such as tags, and leave the others.
        """
        from findsight.tasks.editing import edit_many

        return edit_many(self._workspace, items, where, set or {}, add or {}, remove or {}, clear)

    @property
    def history(self) -> History:
        from findsight.tasks.history.history import History

        return History(self._workspace)

    def backup(self, to: PathLike, *, overwrite: bool = False) -> Backup:
        """Write all that people entered to a ZIP file. Others may use the library meanwhile."""
        from findsight.interchange.writing import destination
        from findsight.store.backups import write_backup

        return write_backup(
            self._store, destination(self._store, to, [".zip"], overwrite=overwrite)
        )

    def backing_up(self) -> BinaryIO:
        """Like `backup`, but it returns an open file, which is gone when it is closed."""
        from findsight.store.backups import open_backup

        return open_backup(self._store)

    def restore(self, source: PathLike) -> RestoreReport:
        """Replace the catalogue with a backup, or the snapshot of that name. It takes one first."""
        from findsight.ingest.restoring import restore

        return restore(self._store, source)

    @staticmethod
    def recover(path: PathLike | None, source: PathLike) -> RestoreReport:
        """`restore`, for the library at `path` even if it is too damaged to open."""
        from findsight.ingest.restoring import restore

        with closing(Store(path or default_library(), may_be_damaged=True)) as store:
            return restore(store, source)

    @property
    def snapshots(self) -> Snapshots:
        return self._store.snapshots

    @staticmethod
    def snapshots_at(path: PathLike | None) -> Snapshots:
        """`snapshots`, for the library at `path` even if it is too damaged to open."""
        return Store(path or default_library(), may_be_damaged=True).snapshots

    def fields(self) -> list[str]:
        """The names that filters, facets and sorting understand."""
        from findsight.catalogue.filters import field_names

        with self._catalogue.view() as view:
            return field_names(view)

    def vectors(self, name: str = "subject") -> tuple[NDArray[Any], NDArray[Any]]:
        """The ids of the items that the descriptor `name` has described, and a row for each."""
        with self._catalogue.view() as view:
            return self._engine.vectors(view, name)

    def status(self) -> Status:
        """What the library holds, and how far indexing has come."""
        from findsight.ingest.status import status
        from findsight.search.coverage import undescribed

        with self._catalogue.view() as view:
            return status(self._store, view, undescribed(self._store, view))

    def skipped(self) -> list[Skipped]:
        """The files and folders that could not be indexed, each with its reason."""
        from findsight.ingest.entries import list_skipped

        with self._store.catalogue.read() as db:
            return list_skipped(db)

    def check(self, *, progress: OnProgress | None = None) -> CheckReport:
        """Verify the library, and rebuild the derived parts that are damaged or missing."""
        from findsight.ingest.checking import check

        return check(self._store, self._model, progress, self._device)

    def remove(self, *paths: PathLike) -> RemoveReport:
        """Erase all that was derived from `paths`, and keep them out until they are added again."""
        from findsight.ingest.removal import remove

        return remove(self._store, paths)

    def prune(self) -> RemoveReport:
        """Forget the files that have gone or were removed, and what people wrote about them."""
        from findsight.ingest.removal import prune

        return prune(self._store)

    @cached_property
    def _catalogue(self) -> Catalogue:
        from findsight.catalogue.view import Catalogue

        return Catalogue(self._store.catalogue)

    @cached_property
    def _viewers(self) -> Viewers:
        from findsight.scoped import Viewers

        return Viewers(self)

    @cached_property
    def _engine(self) -> Engine:
        from findsight.search.engine import Engine

        return Engine(self._store, self._encoders)

    @property
    def _workspace(self) -> Workspace:
        from findsight.tasks.workspace import Workspace

        return Workspace(self._store, self._catalogue, self._engine)
