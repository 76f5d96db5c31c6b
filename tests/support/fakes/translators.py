import html

from tests.support.fakes.server import Fake, Response


class FakeTranslator(Fake):
    """`translate(text, source, target)` gets lower-case codes. With `key=None` any key will do."""

    def __init__(
        self,
        translate=lambda text, source, target: f"{target}: {text}",
        *,
        key=None,
        languages=("en", "es", "fr", "de", "el"),
        before=None,
    ):
        super().__init__(before=before)
        self.translate, self.key, self.languages = translate, key, languages


class FakeDeepL(FakeTranslator):
    def answer(self, request):
        if (request.method, request.path) != ("POST", "/v2/translate"):
            return Response(404, {"message": "Not found"})
        body = request.json
        if "auth_key" in body or (
            self.key and request.headers.get("authorization") != f"DeepL-Auth-Key {self.key}"
        ):
            return Response(403, {"message": "Authorization failed"})
        if len(request.content) > 128 * 1024 or len(body["text"]) > 50:
            return Response(413, {"message": "Request Entity Too Large"})
        source, target = body["source_lang"].lower(), body["target_lang"].lower().partition("-")[0]
        if source not in self.languages:
            return Response(400, {"message": "Value for 'source_lang' not supported."})
        if target not in self.languages or body["target_lang"] == "EN":
            return Response(400, {"message": "Value for 'target_lang' not supported."})
        translations = [
            {"detected_source_language": source.upper(), "text": self.translate(text, source, target)}
            for text in body["text"]
        ]
        return Response(200, {"translations": translations})


def google_error(status, message, reason="invalid"):
    errors = [{"message": message, "domain": "global", "reason": reason}]
    return Response(status, {"error": {"code": status, "message": message, "errors": errors}})


class FakeGoogle(FakeTranslator):
    def answer(self, request):
        if request.path != "/language/translate/v2":
            return google_error(404, "Not Found", "notFound")
        if self.key and request.headers.get("x-goog-api-key") != self.key:
            return google_error(400, "API key not valid. Please pass a valid API key.", "badRequest")
        body = request.json
        if len(body["q"]) > 128:
            return google_error(400, "Too many text segments")
        if len(request.content) > 100_000:
            return google_error(400, "Request payload size exceeds the limit")
        if not {body["source"], body["target"]} <= set(self.languages):
            return google_error(400, "Invalid Value")
        written = str if body.get("format") == "text" else html.escape
        texts = [written(self.translate(text, body["source"], body["target"])) for text in body["q"]]
        return Response(200, {"data": {"translations": [{"translatedText": text} for text in texts]}})


class FakeLibreTranslate(FakeTranslator):
    batch_limit = None

    def answer(self, request):
        if request.path != "/translate":
            return Response(404, b"<h1>Not Found</h1>")
        body = request.json
        if self.key and "api_key" not in body:
            return Response(400, {"error": "Please contact the server operator to get an API key"})
        if self.key and body["api_key"] != self.key:
            return Response(403, {"error": "Invalid API key"})
        texts = body["q"] if isinstance(body["q"], list) else [body["q"]]
        if self.batch_limit and len(texts) > self.batch_limit:
            message = f"Invalid request: request ({len(texts)}) exceeds text limit ({self.batch_limit})"
            return Response(400, {"error": message})
        for language in (body["source"], body["target"]):
            if language not in self.languages:
                return Response(400, {"error": f"{language} is not supported"})
        # Where its model writes nothing, it gives the source back.
        given = [self.translate(text, body["source"], body["target"]) or text for text in texts]
        return Response(200, {"translatedText": given if isinstance(body["q"], list) else given[0]})
