"""Sending each request directly or through the proxy that the environment names, and only ever to http(s)."""

import urllib.request
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import urllib3

from site_builder.ingest.sources._address import Address
from site_builder.text import links

_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")


class NotWebError(Exception):
    """Raised, with the address, for one that is not http or https."""


class _Pool(urllib3.PoolManager):
    def urlopen(self, method: str, url: str, redirect: bool = True, **options: Any) -> urllib3.BaseHTTPResponse:  # type: ignore[override]
        """urllib3 also comes here with the target of each redirect, which may need another proxy or none."""
        pool = pool_for(url)
        if pool is not self:
            return pool.urlopen(method, url, redirect, **options)
        options["headers"] = options["retries"].request.headers_for(url)
        return super().urlopen(method, url, redirect, **options)


class _ProxyPool(_Pool, urllib3.ProxyManager):
    pass


def pool_for(url: str) -> urllib3.PoolManager:
    if not links.is_web_url(url):
        raise NotWebError(url)
    parts = urlsplit(url)
    host = parts.hostname or ""
    if host in _THIS_MACHINE or urllib.request.proxy_bypass(host):
        return _pool(None)
    return _pool(urllib.request.getproxies().get(parts.scheme))


@cache
def _pool(proxy: str | None) -> urllib3.PoolManager:
    if not proxy:
        return _Pool()
    address = Address(proxy if "://" in proxy else f"http://{proxy}")  # As curl takes it.
    headers = urllib3.make_headers(proxy_basic_auth=address.credentials) if address.credentials else {}
    return _ProxyPool(address.url, proxy_headers=headers)
