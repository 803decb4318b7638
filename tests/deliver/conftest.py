import time

import pytest
import trustme

from tests.support import BASE
from tests.support.notes import edition
from tests.support.receivers import VARIABLES, Discord, MailServer, Slack, tls_of
from tests.support.stand_ins import NOON


@pytest.fixture
def init_options():
    return "--topics", "none"


@pytest.fixture
def site(site, monkeypatch):
    for name in (*VARIABLES, "CI", "GITLAB_CI"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON))
    site.append("content/site.yml", f"base_url: {BASE}\n")
    edition(site, "one", ["weave", "loom"], "Hello, all.")
    return site


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """Waits are noted here and take no time."""
    noted = []
    monkeypatch.setattr(time, "sleep", noted.append)
    return noted


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def trusted(authority, tmp_path, monkeypatch):
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return tls_of(authority)


@pytest.fixture
def set_up(site, monkeypatch, request):
    """Makes a server into a channel."""

    def channel(server):
        request.addfinalizer(server.shutdown)
        if isinstance(server, MailServer):
            monkeypatch.setenv("PAPERSHELF_MAIL_TO", "bo@example.org, cy@example.org")
        name = "SMTP" if isinstance(server, MailServer) else type(server).__name__.upper()
        monkeypatch.setenv(f"PAPERSHELF_{name}_URL", server.url)
        return server

    return channel


@pytest.fixture
def smtp(set_up, trusted):
    return set_up(MailServer(trusted))


@pytest.fixture
def slack(set_up):
    return set_up(Slack())


@pytest.fixture
def discord(set_up):
    return set_up(Discord())


@pytest.fixture(params=[Slack, Discord])
def chat(set_up, request):
    return set_up(request.param())
