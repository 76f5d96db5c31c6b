"""Tells from a field's name and value whether it holds a key, or ties a message to earlier ones."""

import re
from typing import Any

_KEY_WORDS = {
    *("key", "apikey", "token", "secret", "password", "passwd", "pass", "pwd", "auth", "authorization"),
    *("authentication", "cookie", "credential", "credentials", "jwt", "bearer", "signature", "sig"),
    *("csrf", "xsrf", "csrftoken", "csrfmiddlewaretoken", "nonce", "accesstoken", "authtoken", "apitoken"),
    *(
        "clave",
        "llave",
        "chave",
        "contrasena",
        "contraseña",
        "senha",
        "secreto",
        "credencial",
        "credenciales",
    ),
    *("autorizacion", "autorización", "passcode", "passphrase"),
}
# Spanish puts the main word first, as in `clave_api`, and a code is a key only with a word beside it.
_KEY_PHRASE = re.compile(
    r"^(?:x )?(?:clave|llave|chave|contrase[nñ]a|senha|secreto) |\b(?:access|secret|security) code$"
    r"|\b(?:token|key|c[oó]digo) (?:de )?(?:acceso|api|seguridad|autenticaci[oó]n|secret[oa]|app|cliente)$"
)
_KNOWN_KEY = re.compile(r"\b(?:sk-[\w-]{16}|AIza[\w-]{20}|hf_\w{20}|eyJ[\w-]{8,}\.eyJ|Bearer [\w.~+/-]{16})")
_SESSION = re.compile(
    r"(?:^| )(?:(?:conversations?|conv|sessions?|threads?|dialog(?:ue)?|conversacion|sesion) ?(?:id|uuid)?"
    r"|chat ?(?:id|uuid))$|^(?:chats|id (?:de )?(?:conversacion|sesion|chat))$"
)
# Some bots remember by the sender, and some give their earlier reply to a message whose id they have seen.
_SENDER = re.compile(
    r"(?:^| )(?:(?:user|visitor|sender|request|message) ?(?:id|uuid)|idempotency key)$"
    r"|^(?:sender|user|id|uuid|id (?:de )?usuario)$"
)
_SPEAKER_FIELDS = ("role", "rol", "author", "autor", "sender", "speaker", "from", "emisor", "type", "tipo")
_SPEAKERS = {
    **dict.fromkeys(("user", "human", "usuario", "usuaria", "customer", "cliente", "usermessage"), "user"),
    **dict.fromkeys(("assistant", "asistente", "bot", "chatbot", "model", "ai", "apimessage"), "assistant"),
    **dict.fromkeys(("system", "sistema", "developer"), "system"),
    "tool": "assistant",
}
# What stands for a key in documentation.
_PLACEHOLDER = re.compile(
    r"\$(?:env:)?[A-Za-z_]+\d?|\$\{\w+\}|\$\(.+\)|%\w+%|<[^<>]+>|\{+[\w -]+\}+|\[[A-Z_ ]+\]"
    r"|[\w-]*(?:\.{3}|…|\*{3,})|(?:YOUR|TU)[_ -][A-Z_ -]*|[A-Z_]*(?:KEY|TOKEN)"
    r"|(?i:(?:your|tu)[_ -][a-z_ -]*|(?:sk-)?x{4,})"
)


def words_of(name: object) -> list[str]:
    """Those of `x-api-key`, `api_key` or `apiKey`."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", str(name)).lower())


def is_named_as_key(name: object) -> bool:
    words = words_of(name)
    is_other = words[:1] in (["idempotency"], ["eos"], ["bos"], ["stop"], ["pad"])
    is_other |= words[:1] in (["palabra"], ["palabras"])
    is_named = _KEY_WORDS & {word.rstrip("0123456789") for word in words[-1:]}
    return bool(is_named or _KEY_PHRASE.search(" ".join(words))) and not is_other


def is_surely_a_key(name: object, value: Any) -> bool:
    if not isinstance(value, str) or not value.strip():
        return False
    return is_named_as_key(name) or bool(_KNOWN_KEY.search(value))


def may_be_a_key(name: object, value: Any) -> bool:
    """Also what merely looks random, unless it is said to be something's name."""
    if not isinstance(value, str) or not value.strip():
        return False
    words = words_of(name)
    if is_surely_a_key(name, value) or {"auth", "credentials", "secret", "csrf", "xsrf"} & set(words):
        return True
    is_a_name = words[-1:] in (["id"], ["model"], ["version"], ["beta"], ["deployment"], ["url"])
    return bool(re.fullmatch(r"\$\{?[A-Z_]+\}?", value)) or (not is_a_name and looks_random(value))


def looks_random(text: str) -> bool:
    if not re.fullmatch(r"[\w.~+/=:-]{16,}", text) or re.match(r"\d{4}-\d\d-\d\d|https?:", text):
        return False
    return any(
        len(run) >= 24 or re.fullmatch(r"[0-9a-f]+", run) or len(re.findall(r"[0-9]+|[A-Za-z]+", run)) >= 4
        for run in re.findall(r"[A-Za-z0-9]{12,}", text)
    )


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(value))


def names_a_conversation(name: object) -> bool:
    return bool(_SESSION.search(" ".join(words_of(name))))


def is_an_id_after(before: str, step: str) -> bool:
    """Whether a step of an address is a conversation's or a sender's id, as in `/sessions/81`."""
    is_an_id = re.search(r"[\d:]", step) or is_placeholder(step) or words_of(step)[-1:] == ["id"]
    return bool(is_an_id) and (names_a_conversation(before) or names_a_sender(before))


def speaker(name: object, value: Any) -> str:
    """Whose turn a field such as `role` says that it is: user, assistant, system, or else nobody's."""
    if str(name).lower() not in _SPEAKER_FIELDS:
        return ""
    return _SPEAKERS.get(str(value).lower(), "")


def names_a_sender(name: object) -> bool:
    return bool(_SENDER.search(" ".join(words_of(name))))


def names_an_earlier_message(name: object) -> bool:
    words = words_of(name)
    return words[:1] in (["parent"], ["previous"], ["last"]) and words[-1] == "id"
