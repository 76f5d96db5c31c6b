"""Answers questions about the computer that Plomada runs on."""

from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    """Whether a host is this machine. Its name is never looked up."""
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def cores() -> int:
    """How many cores this process may use, which in a container is fewer than the machine has."""
    from loky import cpu_count

    return int(cpu_count())
