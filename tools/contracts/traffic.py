"""An HTTP client and a player, which check all that they send and get against a contract."""

import fnmatch
import json
import time
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlencode

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from websockets.sync.client import connect

Json = Any

ADMIN_TOKEN = "a-token-for-the-contracts"
PATIENCE = 60
JSON = "application/json"
COMBINERS = ["oneOf", "anyOf", "allOf"]


def closed(schema: Json, is_whole: bool = True) -> Json:
    """A contract leaves room for later fields. Today's traffic must have none that it lacks."""
    if not isinstance(schema, dict):
        return schema
    copy = dict(schema)
    if "properties" in schema:
        copy["properties"] = {name: closed(it) for name, it in schema["properties"].items()}
    copy |= {key: closed(schema[key]) for key in ["items", "additionalProperties"] if key in schema}
    copy |= {key: [closed(it, False) for it in schema[key]] for key in COMBINERS if key in schema}
    if is_whole and schema.keys() & {"properties", "$ref", *COMBINERS}:
        copy["unevaluatedProperties"] = False
    return copy


def validator(schema: Json, contract: Json) -> Draft202012Validator:
    named = {name: closed(it, False) for name, it in contract["components"]["schemas"].items()}
    return Draft202012Validator({"allOf": [closed(schema)], "components": {"schemas": named}})


def is_fit(value: Json, schema: Json, contract: Json) -> bool:
    return validator(schema, contract).is_valid(value)


def assert_fits(value: Json, schema: Json, contract: Json) -> None:
    error = best_match(validator(schema, contract).iter_errors(value))
    assert error is None, f"{error.json_path}: {error.message[:2000]}"


def shape(value: Json) -> str:
    """Its keys and types, without numbers, lengths or order."""
    if isinstance(value, dict):
        return str(sorted({f"{key.rstrip('0123456789')}:{shape(it)}" for key, it in value.items()}))
    if isinstance(value, list):
        return str(sorted({shape(it) for it in value}))
    return type(value).__name__


class Api:
    def __init__(self, address: str) -> None:
        self.address = address
        self.tried = {("get", "/openapi.json")}
        self.contract = json.loads(self.fetch("get", "/openapi.json", None, "")[2])

    def fetch(self, method: str, url: str, body: Json, token: str) -> tuple[int, str, bytes]:
        connection = HTTPConnection(self.address, timeout=PATIENCE)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        connection.request(method.upper(), url, None if body is None else json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.getheader("content-type", ""), response.read()

    def get(self, route: str, status: int = 200, **parameters: str | int) -> Json:
        declared = {it["name"]: it for it in self.contract["paths"][route]["get"]["parameters"]}
        for name, value in parameters.items():
            assert_fits(value, declared[name]["schema"], self.contract)
        query = {name: it for name, it in parameters.items() if declared[name]["in"] == "query"}
        return self.call("get", route, f"{route.format(**parameters)}?{urlencode(query)}", status)

    def post(self, route: str, body: Json, token: str = "", status: int = 200) -> Json:
        declared = self.contract["paths"][route]["post"].get("requestBody")
        assert (declared is None) == (body is None), route
        if declared:
            assert_fits(body, declared["content"][JSON]["schema"], self.contract)
        return self.call("post", route, route, status, body, token)

    def call(
        self, method: str, route: str, url: str, status: int, body: Json = None, token: str = ""
    ) -> Json:
        operation = self.contract["paths"][route][method]
        token = ADMIN_TOKEN if operation["security"] == [{"admin": []}] else token
        answered, media_type, answer = self.fetch(method, url, body, token)
        assert answered == status, f"{url} answered {answered}: {answer!r}"
        self.tried.add((method, route))
        error = self.contract["components"]["responses"]["Error"]
        content = (error if status >= 400 else operation["responses"][str(status)])["content"]
        if not content:
            assert not answer, url
            return None
        [(pattern, described)] = content.items()
        assert fnmatch.fnmatch(media_type.split(";")[0], pattern), f"{url} is {media_type}"
        if pattern != JSON:
            return None
        assert_fits(json.loads(answer), described["schema"], self.contract)
        return json.loads(answer)


class Player:
    def __init__(self, address: str, contract: Json, query: Json) -> None:
        self.contract, self.channel = contract, contract["channels"]["game"]
        self.seen: set[str] = set()
        self.shapes: set[str] = set()
        assert_fits(query, self.channel["bindings"]["ws"]["query"], contract)
        url = f"ws://{address}{self.channel['address']}?{urlencode(query)}"
        self.socket = connect(url, proxy=None, max_queue=None)
        self.id: str = self.until("welcome")["payload"]["playerId"]

    def send(self, message: Json) -> None:
        assert_fits(message, self.channel["messages"]["client"]["payload"], self.contract)
        self.socket.send(json.dumps(message))

    def intend(self, action: str, **data: Json) -> None:
        payload = {"action": action, "data": data}
        self.send({"type": "intent", "clientIntentId": action, "payload": payload})

    def until(self, kind: str, **payload: Json) -> Json:
        deadline = time.monotonic() + PATIENCE
        while True:
            assert time.monotonic() < deadline, f"no {kind} came"
            message = json.loads(self.socket.recv(timeout=PATIENCE))
            # Checking a snapshot takes about a tick, so checking all might never catch up.
            if message["type"] != "snapshot" or shape(message) not in self.shapes:
                self.shapes.add(shape(message))
                assert_fits(message, self.channel["messages"]["server"]["payload"], self.contract)
            self.seen.add(message["type"])
            if message["type"] == kind and payload.items() <= message["payload"].items():
                return message
