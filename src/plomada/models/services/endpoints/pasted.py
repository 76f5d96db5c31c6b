"""Reads an example request as people paste it: curl for bash, cmd or PowerShell, `fetch`, or plain HTTP."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from plomada.core.errors import PlomadaError
from plomada.core.i18n import nested
from plomada.core.limits import EXAMPLE_SIZE, check_json_nesting

_CURL = re.compile(r"(?m)^[ \t]*(?:[$>!%] ?|PS [^>\n]*> ?)?curl(?:\.exe)?(?=\s)")
_HTTP = re.compile(r"(?m)^(GET|POST|PUT|PATCH) +(\S+)(?: +HTTP/[0-9.]+)? *$")
_FETCH = re.compile(r'fetch\(\s*("[^"\n]+")\s*,\s*(?=\{)')
_BASH = re.compile(
    r"""\$'(?P<escaped>(?:[^'\\]++|\\.)*+)'|'(?P<single>[^']*+)'|"(?P<double>(?:[^"\\]++|\\.)*+)\""""
    r"""|(?P<space>[ \t\xa0]+|[\\`][ \t]*\n|(?:\n|\\ )\s*+(?=--?[A-Za-z]))"""
    r"""|(?P<end>[\n;|]|&&|(?<=\s)(?:[>#]|\d>|<<))|\\(?P<quoted>.)|(?P<bare>[^'"])""",
    re.DOTALL,
)
_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{4})|U(000[0-9a-fA-F]{5})|([0-7]{1,3})|(.))", re.S
)
_HERE_DOCUMENT = re.compile(r"""<<-? *["']?(\w+)["']?[^\n]*\n(.*?)\n\s*\1\b""", re.DOTALL)
# Vendors' examples often have one, outside any string.
_LAST_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[}\]])', re.DOTALL)
_DATA = ("-d", "--data", "--data-raw", "--data-binary", "--data-ascii", "--json", "--data-urlencode")
_AS_HEADER = {"-b": "Cookie", "--cookie": "Cookie", "-A": "User-Agent", "--user-agent": "User-Agent"}
_AS_HEADER |= {"-e": "Referer", "--referer": "Referer"}
_WITH_A_VALUE = {
    *(*_DATA, *_AS_HEADER, "-H", "--header", "-X", "--request", "-u", "--user", "--url", "--oauth2-bearer"),
    *("-F", "--form", "-T", "--upload-file", "-o", "--output", "-m", "--max-time", "--connect-timeout", "-x"),
    *("--proxy", "-w", "--write-out", "--retry", "-c", "--cookie-jar", "--cacert", "--cert", "--key", "-D"),
}


@dataclass(repr=False)
class Example:
    """A request, with its keys still in it. `body` is JSON, and `form` the fields of a body that isn't."""

    method: str
    origin: str
    path: list[str]
    query: dict[str, str]
    headers: dict[str, str]
    body: Any = None
    form: dict[str, str] = field(default_factory=dict)


def read_example(text: str) -> Example:
    """Nothing is run, no variable is looked up and no file is read. No error quotes the text."""
    EXAMPLE_SIZE.check(len(text), nested("endpoint-the-example"))
    text = re.sub(r"\r\n?", "\n", text.encode(errors="ignore").decode())
    text = re.sub(r"(?m)^[ \t]*```\w*[ \t]*$", "", text)
    if not re.search("['\"]", text):
        text = text.translate(str.maketrans("‘’“”", "''\"\""))
    if start := _CURL.search(text):
        return _from_curl(text[start.end() :])
    if start := _HTTP.search(text):
        return _from_http(start[1], start[2], text[start.end() + 1 :])
    if start := _FETCH.search(text):
        with suppress(ValueError, AttributeError, RecursionError):
            options = json.JSONDecoder().raw_decode(text, start.end())[0]
            headers = [f"{name}: {value}" for name, value in options.get("headers", {}).items()]
            method, body = str(options.get("method", "GET")), str(options.get("body") or "")
            return _example(method, json.loads(start[1]), headers, body)
    raise PlomadaError("example-not-a-request")


def _from_http(method: str, address: str, rest: str) -> Example:
    head, *body = re.split(r"(?m)^\s*$|^(?=[{\[])", rest, maxsplit=1)
    headers = head.splitlines()
    host = next((each[5:].strip() for each in headers if each.lower().startswith("host:")), "")
    return _example(method, host + address if address.startswith("/") else address, headers, "".join(body))


def _from_curl(command: str) -> Example:
    method, address, as_query = "", "", False
    headers, data = list[str](), list[str]()
    for option, value in _options(_words(command)):
        if option in ("-F", "--form", "-T", "--upload-file"):
            raise PlomadaError("example-sends-a-file")
        if option in ("", "--url"):
            address = value if "://" in value and "://" not in address else address or value
        elif option in ("-X", "--request"):
            method = value
        elif option in ("-H", "--header"):
            headers.append(value)
        elif option in _AS_HEADER:
            headers.append(f"{_AS_HEADER[option]}: {value}")
        elif option in ("-u", "--user", "--oauth2-bearer"):
            headers.append(f"Authorization: {'Bearer' if 'bearer' in option else 'Basic'} {value}")
        elif option in _DATA:
            data.append(_data(option, value, command))
        as_query |= option in ("-G", "--get")
    if as_query and data:
        address, data = f"{address}{'&' if '?' in address else '?'}{'&'.join(data)}", []
    return _example(method or ("POST" if data else "GET"), address, headers, "&".join(data))


def _data(option: str, value: str, command: str) -> str:
    if option == "--data-urlencode":
        name, _, text = value.partition("=")
        return f"{name}={quote(text)}"
    if value == "@-" and (document := _HERE_DOCUMENT.search(command)):
        return document[2]
    if value.startswith("@"):
        raise PlomadaError("example-sends-a-file")
    return value


def _options(words: list[str]) -> Iterator[tuple[str, str]]:
    """Each with its value. An address has no option."""
    rest = iter(words)
    for word in rest:
        if word.startswith("--"):
            option, equals, value = word.partition("=")
            yield option, value if equals or option not in _WITH_A_VALUE else next(rest, "")
        elif not word.startswith("-"):
            yield "", word
        else:
            for place, letter in enumerate(word[1:], 2):
                if f"-{letter}" in _WITH_A_VALUE:
                    yield f"-{letter}", word[place:] or next(rest, "")
                    break
                yield f"-{letter}", ""


def _words(command: str) -> list[str]:
    if re.match(r"[^']*?(?:\^\"|\^[ \t]*\n)", command):
        return _words_of_cmd(command)
    words: list[list[str]] = []
    place, is_apart = 0, True
    while place < len(command):
        if not (found := _BASH.match(command, place)):
            raise PlomadaError("example-open-quote")
        kind, place = found.lastgroup or "", found.end()
        if kind == "end":
            break
        if kind != "space":
            words += [[]] if is_apart else []
            words[-1].append(_unescaped(kind, found[kind]))
        is_apart = kind == "space"
    return list(map("".join, words))


def _unescaped(kind: str, text: str) -> str:
    def character(found: re.Match[str]) -> str:
        if found[5] is not None:
            return {"n": "\n", "t": "\t", "r": "\r"}.get(
                found[5], found[5] if found[5] in "\\'\"" else found[0]
            )
        return chr(int(found[4], 8) if found[4] else int(found[1] or found[2] or found[3], 16))

    if kind == "escaped":
        return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return re.sub(r'\\(["\\$`])|\\\n', r"\1", text) if kind == "double" else text


def _words_of_cmd(command: str) -> list[str]:
    """cmd takes off the carets, and curl then the quotes and the backslashes."""
    if '^"' in command:
        command = re.sub(r"\^(?:(\n\n)|[ \t]*\n|(.))", lambda x: "\n" if x[1] else x[2] or " ", command)
        escape = r'\\([\\"])|"(")|"'
    else:
        command, escape = re.sub(r"\^[ \t]*\n", " ", command), r'\\("|\\(?=\\*+"))|"(")|"'
    words = re.findall(r'(?:"(?:[^"\\]++|\\.)*+"|[^\s"])++|"', command, re.DOTALL)
    if '"' in words:
        raise PlomadaError("example-open-quote")
    return [re.sub(escape, lambda x: x[1] or x[2] or "", word) if word != '""' else "" for word in words]


def _example(method: str, address: str, lines: list[str], data: str) -> Example:
    headers: dict[str, str] = {}
    for name, colon, value in (line.partition(":") for line in lines):
        if colon and name.strip() and value.strip():
            headers[name.strip()] = value.strip()
    if "://" not in address:
        address = ("http://" if re.match(r"localhost|127\.|\[", address) else "https://") + address
    try:
        parts = urlsplit(address.strip())
        user, _, host = parts.netloc.rpartition("@")
        host = host.encode("idna").decode().lower()
    except ValueError:
        raise PlomadaError("example-no-address") from None
    if parts.scheme not in ("http", "https") or not re.fullmatch(
        r"(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d+)?", host
    ):
        raise PlomadaError("example-no-address")
    if user:
        headers["Authorization"] = f"Basic {unquote(user)}"
    query = dict(parse_qsl(parts.query, keep_blank_values=True))
    path = [unquote(each) for each in parts.path.split("/")[1:]]
    example = Example(method.upper(), f"{parts.scheme}://{host}", path, query, headers)
    if (data := data.strip()).startswith(("{", "[")):
        check_json_nesting(data, nested("endpoint-the-example"))
        try:
            example.body = json.loads(_LAST_COMMA.sub(r"\1", data), strict=False)
        except ValueError as error:
            raise PlomadaError("example-not-json", line=getattr(error, "lineno", 1)) from None
    elif data:
        if not re.match(r"[^\s=&]+=", data):
            raise PlomadaError("example-not-json", line=1)
        example.form = dict(parse_qsl(data, keep_blank_values=True))
    return example
