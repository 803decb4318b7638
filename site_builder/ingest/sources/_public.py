"""A pasted link may be a stranger's, so it must not lead into the network in which Papershelf runs."""

import ipaddress
import socket
from contextlib import suppress

from urllib3 import HTTPConnectionPool, HTTPSConnectionPool, exceptions
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util import connection

_LOCAL_ENDINGS = (".localhost", ".local", ".localdomain", ".internal", ".intranet", ".lan", ".corp", ".home", ".arpa")
_TRANSLATED_TO_IPV4 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_IPV6 = ipaddress.ip_network("2000::/3")
# Not every version of Python knows the first. The second is how Azure's machines reach their host.
_ALSO_PRIVATE = (ipaddress.ip_network("192.0.0.0/24"), ipaddress.ip_network("168.63.129.16/32"))


class PrivateAddressError(Exception):
    """This is no error of urllib3's, so it is not tried again."""


def is_public(text: str) -> bool:
    """Whether an IP address is one of the open internet. An IPv6 address may stand for one of IPv4."""
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in _TRANSLATED_TO_IPV4 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        return address in _GLOBAL_IPV6 and address.is_global
    return address.is_global and not address.is_multicast and not any(address in one for one in _ALSO_PRIVATE)


def _public_addresses(host: str) -> list[str]:
    found = socket.getaddrinfo(host.strip("[]"), None, connection.allowed_gai_family(), socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(address[0]) for *_, address in found))
    if not all(map(is_public, addresses)):
        raise PrivateAddressError
    return addresses


def check_for_a_proxy(host: str) -> None:
    """A proxy finds the address itself, and may be alone in being able to. Then only the name can be judged."""
    with suppress(ValueError):
        if is_public(host):
            return
        raise PrivateAddressError
    name = host.rstrip(".")
    if "." not in name or name.endswith(_LOCAL_ENDINGS):
        raise PrivateAddressError
    with suppress(OSError):
        _public_addresses(name)


class _Connection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        """Connect to the very address that was checked, since a name may give another when it is asked again."""
        try:
            *others, last = _public_addresses(self.host)
            for address in others[:1]:  # Offline, each of a long list would take its time to fail.
                with suppress(OSError):
                    return self._socket_to(address)
            return self._socket_to(last)
        except TimeoutError as error:
            raise exceptions.ConnectTimeoutError(self, str(error)) from error
        except OSError as error:
            raise exceptions.NewConnectionError(self, str(error)) from error

    def _socket_to(self, address: str) -> socket.socket:
        return connection.create_connection((address, self.port), self.timeout, socket_options=self.socket_options)


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Connections(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecureConnections(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


POOLS = {"http": _Connections, "https": _SecureConnections}
"""With these, a PoolManager connects to public addresses only."""
