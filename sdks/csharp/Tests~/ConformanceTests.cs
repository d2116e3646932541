using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Truetick.Tests
{
    internal static class ConformanceTests
    {
        public static void RecordedStreamsGiveTheRecordedMessagesAndViews()
        {
            Check.That(Files.Cases.Length > 0, "there are cases");
            foreach (var path in Files.Cases) new Replay(path).Run();
        }

        public static void WalkingFollowsTheServersRule()
        {
            static Position Point(JsonValue pair) => new(pair[0].AsDouble(), pair[1].AsDouble());
            var vectors = Files.Vectors("walk.json");
            var walls = new Walls(vectors["map"]);
            Check.That(vectors["cases"].Items.Count > 0, "there are cases");
            foreach (var each in vectors["cases"].Items)
            {
                var (at, leg) = (Point(each["from"]), new Leg(Point(each["target"]), each["speedPerTick"].AsDouble() / 10));
                foreach (var expected in each["path"].Items)
                {
                    at = Walk.Stride(walls, at, leg, 10);
                    Check.Equal(Point(expected), at, each["name"].AsString());
                }
            }
        }

        public static void ViewHashesAreTheServers()
        {
            var cases = Files.Vectors("view-hash.json")["cases"].Items;
            Check.That(cases.Count > 0, "there are cases");
            var fields = Files.Vectors("tables.json")["entityFields"].Items;
            foreach (var each in cases)
            {
                var view = new View();
                view.SetSelf(each["self"], true);
                view.SetWorld(each["world"]);
                foreach (var json in each["entities"].Items)
                {
                    var entity = view.Enter(json["id"].AsString());
                    (entity.At, entity.Direction) = (Position.Read(json["position"]).ToHundredths(), (int)json["direction"].AsLong());
                    foreach (var field in fields)
                    {
                        var value = json[field["name"].AsString()];
                        entity.SetField(field["number"].AsLong(), field["form"].AsString() == "json" ? new JsonValue(value.ToString()) : value);
                    }
                }
                Check.Equal(each["withPositions"].AsString(), ViewHash.Format(view.Hash(true)), each["name"].AsString());
                Check.Equal(each["withoutPositions"].AsString(), ViewHash.Format(view.Hash(false)), each["name"].AsString());
            }
        }

        /// <summary>After each damaged stream comes a sound one, and the game's events must still add up to its view.</summary>
        public static void TruncatedAndCorruptedFramesNeverThrow()
        {
            var random = new Random(1);
            var drops = 0;
            foreach (var recorded in Files.Cases.OrderBy(it => it, StringComparer.Ordinal).Select(Files.Case))
            {
                var frames = recorded["frames"].Items.Take(80).Select(Files.Bytes).ToArray();
                using var fake = new FakeServer(recorded["sync"].AsString() == "relay" ? SyncMode.Relay : SyncMode.Snapshot);
                var drawn = new HashSet<Entity>();
                fake.Game.Entered += it => Check.That(drawn.Add(it), "it enters once");
                fake.Game.Left += it => Check.That(drawn.Remove(it), "what leaves has entered");
                fake.Game.StatusChanged += (_, cause) => drops += cause?.Code == 1002 ? 1 : 0;
                fake.Push(frames);
                for (var round = 0; round < 60; round++)
                {
                    var damaged = frames.ToArray();
                    var index = random.Next(frames.Length);
                    damaged[index] = frames[index].Take(round % 2 == 0 ? random.Next(frames[index].Length) : int.MaxValue).ToArray();
                    if (round % 2 == 1) damaged[index][random.Next(damaged[index].Length)] ^= (byte)random.Next(1, 256);
                    fake.Reconnect();
                    fake.Push(damaged);
                    foreach (var entity in drawn) fake.Game.PositionOf(entity);
                    fake.Game.Projectiles();
                    fake.Reconnect();
                    fake.Push(frames);
                    Check.Equal(ConnectionStatus.Online, fake.Game.Status, "the status");
                    Check.That(drawn.SetEquals(fake.Game.Entities.Values), "the events add up to the view");
                }
            }
            Check.That(drops > 0, "some damage was noticed");
        }

        private sealed class Replay : IReceiver
        {
            private readonly View view = new();
            private readonly Queue<JsonValue> expected = new();
            private readonly JsonValue recorded;
            private readonly string name;
            private string place = "";

            internal Replay(string path) => (recorded, name) = (Files.Case(path), Path.GetFileName(path));

            public Walls? MapWalls => new(recorded["maps"][view.ZoneId]);

            public void Receive(JsonValue message) => Check.Matches(expected.Dequeue(), message, place);

            /// <summary>A delta is never built, so its entities are checked through the view and its hash.</summary>
            public void Receive(Snapshot snapshot)
            {
                var message = expected.Dequeue();
                Check.Matches(message["tickId"], view.TickId, place + " tickId");
                Check.Matches(message["stateHash"], ViewHash.Format(view.StateHash), place + " stateHash");
                Check.Matches(message["payload"]["confirmations"], snapshot.Confirmations, place + " confirmations");
                Check.Equal(message["viewHash"].IsNull ? null : true, snapshot.HashMatches, place + " viewHash");
                Check.Equal(expected.Any(it => it["type"].AsString() == "snapshot"), snapshot.WasHeld, place + " held");
                Check.That(view.Entities.Values.All(it => it.Correction == default), place + " needs no correction");
            }

            internal void Run()
            {
                var decoder = new Decoder(view, this, recorded["sync"].AsString() == "relay");
                foreach (var (frame, index) in recorded["frames"].Items.Select((it, index) => (it, index)))
                {
                    place = $"{name} frame {index}";
                    foreach (var message in frame["messages"].Items) expected.Enqueue(message);
                    decoder.Decode(Files.Bytes(frame));
                    Check.Equal(0, expected.Count, place + " messages left");
                    var state = new { view.TickId, StateHash = ViewHash.Format(view.StateHash), view.ZoneId, view.Entities, view.Self, view.World };
                    if (!frame["view"].IsNull) Check.Matches(frame["view"], state, place + " view");
                }
            }
        }
    }
}
