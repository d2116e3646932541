"""A world of many zones, each kept awake by one idle player."""

import contextlib
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from idle_players import IdlePlayers, Player, wait_for
from served import Refused, Served, serve

TIMERS = 200
TELEPORTS_AT_ONCE = 16
CALM_GAP_SECONDS = 0.5
MOST_SETTLING_SECONDS = 20

CONTENT = """
start_zone = "zone-0"

[player]
max_health = 100
kit = [{ item = "ore", quantity = 5 }]

[items.ore]

[items.unheld]

[creatures.rat]
wander_radius = 4

[intents.start-timers]
"""
ZONE = """
[zones.zone-NUMBER]
generate = { width = 256, height = 256, wall_percent = 10 }
start = { x = 128.5, y = 128.5 }
spawns = [{ creature = "rat", count = 5 }]
"""
SCRIPT = """
fn intent_start_timers(player, arguments) {
    for number in 0..TIMERS { after(world(), 0, `timer-${number}`); }
}

fn on_timer(owner, name, data) { after(owner, 0, name); }
""".replace("TIMERS", str(TIMERS))


@dataclass
class AwakeWorld:
    nodes: list[Served]
    idlers: IdlePlayers

    def place_players(self) -> None:
        self.idlers.wait_for_welcomes()
        self.idlers.ensure_nobody_was_dropped()
        zones = {player: f"zone-{at}" for at, player in enumerate(self.idlers.players)}

        def teleport(player: Player) -> None:
            self.nodes[0].admin("teleport", playerId=player.known["playerId"], zoneId=zones[player])

        with ThreadPoolExecutor(TELEPORTS_AT_ONCE) as pool:
            list(pool.map(teleport, zones))
        self.idlers.wait_until_all("every arrival", lambda it: it.known["zoneId"] == zones[it])
        self.idlers.ensure_nobody_was_dropped()

    def settle(self) -> None:
        """Lets a cluster share its zones out. A server that never calms is measured as it is."""
        for _ in range(MOST_SETTLING_SECONDS):
            self.idlers.forget_gaps()
            time.sleep(1)
            if self.idlers.longest_gap_seconds() < CALM_GAP_SECONDS:
                return

    def start_timers(self) -> None:
        """In one zone, on every tick from now on."""
        self.idlers.players[1].send_intent("start-timers")

        def are_running() -> bool:
            return sum(node.metric("script_hooks_total") for node in self.nodes) > 2 * TIMERS

        wait_for("the timers", are_running)

    def patch(self, edits: dict[str, str]) -> None:
        """Replaces texts in world.toml, and returns once every player has the new content."""
        file = self.nodes[0].folder / "world/world.toml"
        text = file.read_text()
        for old, new in edits.items():
            text = text.replace(old, new)
        file.write_text(text)
        old_hashes = {player: player.known["contentHash"] for player in self.idlers.players}
        try:
            if not self.nodes[0].admin("reload")["changed"]:
                raise RuntimeError(f"{edits} changed nothing")
        except Refused as refusal:
            # The route gives up waiting for a slow patch, which goes on all the same.
            if "the patch is stored" not in str(refusal):
                raise
            print(refusal, file=sys.stderr)
        self.idlers.wait_until_all(
            "the patch", lambda it: it.known["contentHash"] != old_hashes[it]
        )


@contextlib.contextmanager
def awake_world(
    binary: str, zones: int, flags: Sequence[str] = (), nodes: int = 1
) -> Iterator[AwakeWorld]:
    """The players are spread evenly over the nodes."""
    toml = CONTENT + "".join(ZONE.replace("NUMBER", str(number)) for number in range(zones))
    flags, scripts = [*flags, "--log-level", "warn"], {"timers.rhai": SCRIPT}
    with contextlib.ExitStack() as stack:
        served = [
            stack.enter_context(
                serve(toml, binary=binary, flags=flags, scripts=scripts, has_life_stream=True)
            )
            for _ in range(nodes)
        ]
        ports = [served[number % nodes].port for number in range(zones)]
        world = AwakeWorld(served, stack.enter_context(IdlePlayers(ports)))
        world.place_players()
        world.settle()
        yield world
