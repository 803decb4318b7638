"""Tells this machine from others. The desk answers only here, and only here may a message travel unencrypted."""

import ipaddress


def is_loopback(host: str | None) -> bool:
    """Whether a name or an IP address stands for this machine."""
    name = (host or "").strip("[]").lower()
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
