import gc
import os
import time
import uuid

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Site, shared
from tests.support.languages import build_in_a_pseudo_language
from tests.support.likeness import stock
from tests.support.notes import write_notes
from tests.support.people import build_with_names
from tests.support.queries import plant_grove
from tests.support.stand_ins import NOON, ORIGINS, Service

# Loading the usual topics is nearly half of a small ingest, and the tests of these folders are about other things.
FOLDERS_WITHOUT_TOPICS = ("formats", "sources", "library")

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each process that a test starts compiles the package anew.
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in the real command: more threads would only compete.


def pytest_collection_finish():
    """Spares the garbage collector its walks over all modules and tests."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def _own_config_folder(tmp_path_factory):
    """No test may read or change the name that signs the developer's own notes."""
    os.environ["XDG_CONFIG_HOME"] = os.environ["APPDATA"] = str(tmp_path_factory.mktemp("config"))


@pytest.fixture(autouse=True)
def _environment(monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", os.path.join(os.environ["XDG_CONFIG_HOME"], uuid.uuid4().hex))
    monkeypatch.setattr("click.get_app_dir", lambda name: f"{os.environ['XDG_CONFIG_HOME']}/{name}")  # For macOS.
    monkeypatch.setenv("PAPERSHELF_DEBUG", "1")
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    monkeypatch.setattr(os, "fsync", lambda _: None)  # Waiting for the disk matters only in a power cut.


@pytest.fixture
def init_options(request):
    return ("--topics", "none") if request.path.parent.name in FOLDERS_WITHOUT_TOPICS else ()


@pytest.fixture
def site(tmp_path, init_options):
    return Site(tmp_path / "digest", *init_options)


@pytest.fixture
def new_site(tmp_path_factory, init_options):
    return lambda: Site(tmp_path_factory.mktemp("site") / "digest", *init_options)


@pytest.fixture(scope="session")
def lasting_site(tmp_path_factory):
    """Makes a site for a fixture that several tests share."""
    return lambda: Site(tmp_path_factory.mktemp("site") / "digest")


@pytest.fixture(scope="session")
def real_site(lasting_site):
    site = lasting_site()
    site.report = site.ok("ingest", shared("dumps"), "--json").json
    site.build()
    return site


@pytest.fixture(scope="session")
def grove(lasting_site):
    return plant_grove(lasting_site())


@pytest.fixture(scope="session")
def pseudo(lasting_site):
    return build_in_a_pseudo_language(lasting_site())


@pytest.fixture(scope="session")
def mixed(lasting_site):
    site = lasting_site()
    site.of = stock(site)
    site.build()
    return site


@pytest.fixture
def written(site):
    return write_notes(site)


@pytest.fixture
def named(site):
    return build_with_names(site)


@pytest.fixture
def service(monkeypatch):
    """Stands in for every service. Waits are noted there and take no time."""
    server = Service()
    for name in ORIGINS:
        monkeypatch.setenv(name, server.url)
    for name in ("NCBI_API_KEY", "PAPERSHELF_CONTACT_EMAIL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON))
    monkeypatch.setattr(time, "sleep", server.waits.append)
    yield server
    server.shutdown()
