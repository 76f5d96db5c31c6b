"""SciPy's special functions, imported by the first call. That takes longer than most commands do."""

from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import Any


def _deferred(name: str) -> Callable[..., Any]:
    function = cache(lambda: resolve_name(f"scipy.special:{name}"))
    return lambda *arguments, **options: function()(*arguments, **options)


bdtr = _deferred("bdtr")
bdtrc = _deferred("bdtrc")
betainc = _deferred("betainc")
betaincinv = _deferred("betaincinv")
expit = _deferred("expit")
nctdtr = _deferred("nctdtr")
nctdtrinc = _deferred("nctdtrinc")
ndtr = _deferred("ndtr")
ndtri = _deferred("ndtri")
softmax = _deferred("softmax")
stdtr = _deferred("stdtr")
stdtrit = _deferred("stdtrit")
xlogy = _deferred("xlogy")
