import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from ibid import KnowledgeBase
from ibid.demo import write_samples
from ibid.models.loading import Models
from ibid.settings import Settings
from ibid.store.blobs import Blobs
from ibid.store.cache import Cache
from tests.support import InProcess, parse_here

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("IBID_") and name != "IBID_MODEL_FOLDER"]:
    del os.environ[name]


@pytest.fixture(scope="session")
def corpora():
    folder = Path(__file__).parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("needs the real documents in ../shared/corpora")
    return folder


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    return dict(zip(("zh", "en", "standard"), write_samples(tmp_path_factory.mktemp("samples")), strict=True))


@pytest.fixture(scope="session")
def models():
    """Loading them again for each test would double the suite's time."""
    return Models(Settings())


@pytest.fixture(scope="session")
def sample_base(tmp_path_factory, samples, models):
    """The demo's three documents. Tests must not publish in it."""
    with KnowledgeBase(tmp_path_factory.mktemp("sample-base"), create=True, models=models) as base:
        assert base.add(list(samples.values())).complete
        yield base


@pytest.fixture
def open_base(tmp_path, models):
    with ExitStack() as opened:
        yield lambda name, **options: opened.enter_context(
            KnowledgeBase(tmp_path / name, create=True, models=models, **options)
        )


@pytest.fixture
def base(open_base):
    return open_base("base")


@pytest.fixture
def quick(open_base):
    """A base that parses in this process, which saves starting workers."""
    return open_base("base", workers=InProcess)


@pytest.fixture(scope="session")
def stores(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stores")
    return Blobs(folder / "blobs"), Cache(folder / "cache")


@pytest.fixture(scope="session")
def parse(stores):
    """The real pipeline with the real MinerU, in this process, which saves starting workers."""
    return lambda path, **options: parse_here(path, *stores, **options)


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
