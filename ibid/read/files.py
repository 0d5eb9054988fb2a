"""Reading one file without a base."""

import os
import tempfile
from pathlib import Path

from ibid.document import Document
from ibid.errors import BadFileError, UsageError
from ibid.ingest.intake import Intake, check_tier, gathered
from ibid.ingest.parsers import Choice
from ibid.ingest.pipeline import run
from ibid.ingest.sources.download import is_url
from ibid.ingest.workers import Workers
from ibid.meaning.interpreting import interpreted
from ibid.pdf.pictures import media_type
from ibid.settings import Progress, Settings, load_settings, silently
from ibid.store.blobs import Blobs
from ibid.store.cache import Cache


def parse(
    path: str | os.PathLike[str],
    *,
    parser: str | None = None,
    tier: str | None = None,
    pictures: Path | None = None,
    progress: Progress = silently,
    settings: Settings | None = None,
) -> Document:
    """A file or URL as a document with its meaning, whatever the gates find. Pictures are saved in `pictures`."""
    settings = settings or load_settings(None)
    choice = Choice.of(parser, tier) if parser or tier else None
    if not is_url(path) and Path(path).is_dir():
        raise UsageError(f"{path} is a folder. `parse` takes one file; `add` takes folders.")
    with gathered([path], settings) as files, tempfile.TemporaryDirectory(prefix="ibid-") as scratch:
        check_tier(files, choice)
        intake = Intake(settings, Blobs(Path(scratch, "blobs")), Cache(Path(scratch, "cache")))
        try:
            source = intake.source(intake.identify(files[0]))
            job = intake.job(source, choice or Choice(), beside=None if choice else files[0].path)
            with Workers.of(settings) as workers:
                document = run(job, workers, progress, settings.max_pages)
        except BadFileError as error:
            raise error.reworded(f"{files[0].label}: {error}") from error
        for block in document.blocks:
            if block.image and pictures:
                content = intake.blobs.read(block.image)
                pictures.mkdir(parents=True, exist_ok=True)
                (pictures / f"{block.image}.{media_type(content).removeprefix('image/')}").write_bytes(content)
    return interpreted(document)
