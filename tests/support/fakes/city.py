"""A made-up city's chatbot, which wants a key, streams its replies and remembers each conversation."""

import json
import re
from collections import defaultdict

from tests.support.fakes.server import Fake, Response

CITY_KEY = "villa-7Hq2Zx9Lm4Rt8Kp1"
CITY_COOKIE = "s%3AfQ83kd02Lsm59xWz"


class FakeCityBot(Fake):
    """`write(message)` gives the reply. `conversations` has the messages of each, by its cookie or its id."""

    def __init__(self, write=lambda message: f"Sobre «{message}»: acude a la oficina.", before=None):
        super().__init__(before=before)
        self.write, self.conversations = write, defaultdict(list)

    def answer(self, request):
        if request.path != "/api/asistente":
            return Response(404, {"detail": "Not Found"})
        if (given := request.headers.get("authorization")) != f"Bearer {CITY_KEY}":
            return Response(401, {"detail": f"Clave no válida: {given}"})
        body = request.json
        conversation = request.headers.get("cookie") or body["conversationId"]
        self.conversations[conversation].append(message := body["consulta"]["texto"])
        events = [
            {"type": "start", "conversationId": body["conversationId"], "echo": message},
            {"type": "reasoning", "delta": "La persona necesita orientación sobre un trámite de la ciudad."},
            *({"type": "text", "delta": word} for word in re.findall(r"\s*\S+", self.write(message))),
            {"type": "end", "sources": ["https://villanueva.example/tramites"]},
        ]
        stream = "".join(f"data: {json.dumps(each)}\n\n" for each in events) + "data: [DONE]\n\n"
        headers = {"Content-Type": "text/event-stream", "Set-Cookie": f"sid={CITY_COOKIE}; Path=/"}
        return Response(200, stream.encode(), headers)

    @property
    def curl(self):
        """As Chrome's "Copy as cURL" gives it."""
        message = {"texto": "¿Dónde pido el padrón?", "idioma": "es"}
        body = json.dumps(
            {"conversationId": "c-81f2", "canal": "web", "consulta": message}, ensure_ascii=False
        )
        return f"""curl '{self.url}/api/asistente' \\
  -H 'accept: text/event-stream' \\
  -H 'authorization: Bearer {CITY_KEY}' \\
  -H 'content-type: application/json' \\
  -b 'sid={CITY_COOKIE}; tema=claro' \\
  -H 'sec-ch-ua: "Chromium";v="140"' \\
  --data-raw '{body}'"""
