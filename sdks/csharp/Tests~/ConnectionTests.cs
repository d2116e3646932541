using System;
using System.Linq;
using System.Threading.Tasks;

namespace Truetick.Tests
{
    internal static class ConnectionTests
    {
        public static void AnUnansweredIntentIsSentAgainUnchanged()
        {
            using var fake = new FakeServer().Join();
            var answer = fake.Game.Custom(new CustomIntent("dig").With("x", 3).With("note", (string?)null));
            var first = fake.Socket;
            Check.That(first.Sent("intent").Single().Contains("\"arguments\":{\"x\":3}"), "null is left out");
            fake.Reconnect();
            fake.Join();
            Check.Equal(first.Sent("intent").Single(), fake.Socket.Sent("intent").Single(), "the repeat");
            Check.Equal(first.Url, fake.Socket.Url, "the address, with its client id");
            Check.Equal("wss", first.Url.Scheme, "the scheme");
            Check.Equal("token.t", fake.Socket.Protocols[1], "the token");
            Check.Equal(1, fake.Socket.Sent("resume").Length, "the count of resumes");

            fake.Push(Crowd.Json("{\"type\":\"error\",\"payload\":{\"code\":\"rate_limited\",\"clientIntentId\":\"1\"}}"));
            fake.Wait(1000);
            Check.That(!answer.IsCompleted && fake.Socket.Sent("intent").Length == 2, "a rate-limited repeat is sent once more");
            fake.Game.Dispose();
            Check.Equal("closed", answer.Result.Reason, "the reason");
        }

        public static void TheIntentQueueIsBounded()
        {
            using var fake = new FakeServer().Join();
            fake.Reconnect();
            var older = fake.Game.Move(new Position(1, 1));
            fake.Game.Move(new Position(2, 2));
            fake.Game.Poll();
            Check.Equal("superseded", older.Result.Reason, "an offline move");
            Check.Equal("malformed", fake.Game.Move(new Position(double.NaN, 0)).Result.Reason, "a move to nowhere");
            for (var count = 1; count < 60; count++) fake.Game.ClosePanel();
            Check.Equal("queue_full", fake.Game.ClosePanel().Result.Reason, "the 61st");
        }

        public static void ARefusedTokenGetsOneFreshTry()
        {
            var count = 0;
            using var fake = new FakeServer(getToken: () => Task.FromResult<string?>($"jwt{++count}")).Join();
            fake.Reconnect(4003);
            Check.Equal("token.jwt2", fake.Socket.Protocols[1], "the second token");
            fake.Reconnect(4003);
            Check.Equal(ConnectionStatus.Closed, fake.Game.Status, "the status");

            using var signedOut = new FakeServer(getToken: () => Task.FromResult<string?>(null));
            Check.Equal(4003, Check.Throws<ConnectionException>(signedOut.Game.Ready.GetAwaiter().GetResult).Code, "the code");
            Check.Equal(0, signedOut.Sockets.Count, "the count of guests made");
        }

        public static void SilenceDropsAConnectionButAPauseDoesNot()
        {
            using var fake = new FakeServer().Join();
            var request = fake.Game.CreateGuild("Owls");
            fake.Wait(60_000);
            Check.Equal(ConnectionStatus.Online, fake.Game.Status, "the status after a pause");
            Check.Equal("interrupted", request.Result.Reason, "an unanswered request");
            for (var count = 0; count < 5; count++) fake.Wait(2000);
            Check.Equal(ConnectionStatus.Reconnecting, fake.Game.Status, "the status after silence");
        }

        public static void AWrongHashAsksForAFullSnapshotOnce()
        {
            using var fake = new FakeServer().Join();
            var wrong = new byte[13];
            wrong[0] = 128 | 2;
            fake.Push(wrong, wrong);
            Check.Equal((1L, 1), (fake.Game.Stats.Desyncs, fake.Socket.Sent("resume").Length), "desyncs and resumes");
        }

        public static void UnknownMessagesAreSkipped()
        {
            using var fake = new FakeServer().Join();
            var heard = "";
            fake.Game.AnyEvent += (type, _) => heard += type;
            fake.Push(
                new byte[] { 0, 99, 2, 7, 7 },
                Crowd.Json("{\"type\":\"later\"}"),
                Crowd.Json("[]"),
                Crowd.Json("{\"type\":\"event\",\"payload\":{\"eventType\":\"eclipse\"}}"),
                new byte[] { 128 | 64, 0, 0, 0, 0, 3, 99, 1, 7 });
            Check.Equal(("eclipse", 2L, ConnectionStatus.Online), (heard, fake.Game.TickId, fake.Game.Status), "the game");
        }

        public static void AHandlersExceptionLosesNoSnapshot()
        {
            using var fake = new FakeServer().Join();
            fake.Game.Ticked += _ => throw new FormatException("the game's own");
            Check.Throws<FormatException>(() => fake.Push(Crowd.Quiet, Crowd.Quiet));
            Check.Equal((3L, ConnectionStatus.Online), (fake.Game.TickId, fake.Game.Status), "the game");
        }
    }
}
