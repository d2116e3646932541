"""Holds real traffic against the OpenAPI and AsyncAPI that the server serves.

python tools/contracts/check.py target/debug/truetick
"""

import gzip
import re
import subprocess
import sys
import tempfile

import msgpack
from jsonschema import Draft7Validator
from openapi_spec_validator import validate
from websockets.sync.client import connect

from traffic import ADMIN_TOKEN, Api, Json, Player, assert_fits, is_fit

PASSWORD = "correct horse"


def use_accounts(api: Api) -> None:
    account = {"username": "ada", "password": PASSWORD}
    api.post("/api/accounts/register", account)
    api.post("/api/accounts/register", account, status=409)
    token = api.post("/api/accounts/login", account)["token"]
    change = {"password": PASSWORD, "newPassword": "battery staple"}
    token = api.post("/api/accounts/password", change, token=token)["token"]
    api.post("/api/accounts/logout", None, token=token, status=204)


def read_the_world(api: Api) -> None:
    for path in ["/", "/town", "/admin", "/health", "/metrics", "/api/content", "/api/chronicle"]:
        api.get(path)
    api.get("/app/{name}", name="icon.svg")
    zone = api.get("/client-config.json")["startZone"]
    api.get("/assets/{path}", path=api.get("/api/maps/{zone}", zone=zone)["tilesets"][0]["image"])
    api.get("/api/maps/{zone}", status=404, zone="nowhere")
    api.get("/api/manifest/current", zone=zone)
    assert len(api.get("/api/manifest/history", since=0, limit=2)) == 2


def play(ada: Player, bob: Player) -> None:
    full = ada.until("snapshot")
    here = next(it for it in full["payload"]["players"] if it["id"] == ada.id)["position"]
    ada.intend("move", position={"x": here["x"] + 1, "y": here["y"]}, direction=90)
    ada.intend("attack", targetId="npc-999999")
    ada.intend("inventory", subAction="drop", itemId="gold-coin", quantity=1)
    ada.send({"type": "chat", "payload": {"message": "hello"}})
    bob.until("event", eventType="chat")
    ada.send({"type": "ping", "payload": {"at": 1}})
    ada.until("pong")
    ada.send({"type": "resume", "payload": {key: full[key] for key in ["tickId", "stateHash"]}})
    ada.until("causal_catchup_summary")
    ada.socket.send("{")
    ada.until("error")


def moderate(api: Api, player: str) -> None:
    whom, goods = {"playerId": player}, {"itemId": "wood", "quantity": 2}
    api.post("/api/admin/announce", {"message": "hello", "moderator": "test"})
    api.post("/api/admin/give", whom | goods)
    api.post("/api/admin/take", whom | goods)
    api.post("/api/admin/mute", whom | {"seconds": 60})
    api.get("/api/admin/players", search=player)
    api.post("/api/admin/rename", whom | {"name": "Robert"})
    api.get("/api/admin/sheet", playerId=player)
    api.get("/api/admin/census")
    for action in ["teleport", "unmute", "kick", "ban", "unban"]:
        api.post(f"/api/admin/{action}", whom)
    api.post("/api/admin/reload", {})
    api.get("/api/admin/log", limit=20)
    for listing in ["cluster", "instances", "transit"]:
        api.get(f"/api/admin/{listing}")
    assert api.post("/api/admin/call", {"service": "dungeon", "name": "waiting"}) == {"result": 0}
    assert api.get("/api/admin/trace", subject="wood")["transfers"]
    api.get("/api/admin/replay", fromTickId=1, ticks=50, playerId=player)


def manage_a_guild(api: Api, ada: Player, bob: Player) -> None:
    def ask(asker: Player, **payload: str) -> None:
        asker.send(
            {"type": "social", "clientIntentId": "s", "payload": {"group": "guild"} | payload}
        )
        asker.until("event", eventType="social_done")

    ask(ada, operation="create", name="Owls")
    ask(ada, operation="invite", player=bob.id)
    ask(bob, operation="accept", player=ada.id)
    guild = {"guildId": api.get("/api/admin/guilds", search="owl")["guilds"][0]["guildId"]}
    api.get("/api/admin/guild", **guild)
    api.post("/api/admin/guild-rename", guild | {"name": "Larks"})
    api.post("/api/admin/guild-rank", {"playerId": bob.id, "rank": "officer"})
    api.post("/api/admin/guild-kick", {"playerId": bob.id})
    bob.until("event", eventType="group_news")
    api.post("/api/admin/guild-disband", guild)


def watch(port: int, channel: Json) -> None:
    ready, full, delta = (channel["messages"][it] for it in ["ready", "fullState", "deltaState"])
    with connect(f"ws://127.0.0.1:{port}", max_size=None, proxy=None) as socket:
        for message in [full, delta, delta]:
            frame = socket.recv(timeout=60)
            assert isinstance(frame, bytes) and frame[0] == message["x-first-byte"]
            state = msgpack.unpackb(gzip.decompress(frame[1:]))
            Draft7Validator(message["payload"]).validate(state)
            assert not Draft7Validator(message["payload"]).is_valid(state[::-1])
            socket.send(ready["payload"]["const"])


def check(address: str) -> None:
    api = Api(address)
    validate(api.contract)
    sockets = api.get("/asyncapi.json")
    use_accounts(api)
    ada = Player(address, sockets, {"name": "Ada", "v": 1})
    bob = Player(address, sockets, {"name": "Bob", "sync": "relay"})
    play(ada, bob)
    read_the_world(api)
    manage_a_guild(api, ada, bob)
    moderate(api, bob.id)
    ada.until("player_leave")
    watch(api.get("/client-config.json")["lifePort"], sockets["channels"]["life"])

    routes = {(method, path) for path, it in api.contract["paths"].items() for method in it}
    untried = routes - api.tried - {("get", "/ws")}
    assert not untried, f"no traffic for {untried}"
    kinds = sockets["components"]["schemas"]["ServerMessage"]["oneOf"]
    unseen = {it["properties"]["type"]["const"] for it in kinds} - ada.seen - bob.seen
    assert not unseen, f"no message of the types {unseen}"

    # The check can fail: on a field that is missing, of another type, or not in the contract.
    health, schema = api.get("/health"), {"$ref": "#/components/schemas/Health"}
    assert_fits(health, schema, api.contract)
    for wrong in [{"status": "ok"}, health | {"players": "1"}, health | {"more": 1}]:
        assert not is_fit(wrong, schema, api.contract)
    print(f"{len(routes)} routes and {len(kinds)} types of message agree with the contracts")


def main(binary: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([binary, "new", f"{folder}/world"], check=True, stdout=subprocess.DEVNULL)
        command = [binary, "serve", f"{folder}/world", "--data", f"{folder}/data", "--seed", "1"]
        command += ["--listen", "127.0.0.1:0", "--life-listen", "127.0.0.1:0", "--log-level=warn"]
        environment = {"TRUETICK_ADMIN_TOKEN": ADMIN_TOKEN}
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, env=environment, text=True
        ) as server:
            try:
                assert server.stdout
                address = re.search(r"http://(\S+)", server.stdout.readline())
                assert address, "the server did not start"
                check(address[1])
            finally:
                server.terminate()


if __name__ == "__main__":
    main(sys.argv[1])
