using System;
using System.Threading.Tasks;

namespace Truetick.Tests
{
    internal static class ConnectionTests
    {
        public static void ABadAddressIsAnArgumentException()
        {
            foreach (var address in new[] { "localhost:3000", "127.0.0.1:3000", "http://", "", null })
            {
                Check.Throws<ArgumentException>(() => new Game(address!).Dispose());
            }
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

        public static void WhatCannotBeATokenIsRefusedAtOnce()
        {
            foreach (var answer in new[] { Task.FromResult<string?>("Bearer jwt"), Task.FromResult<string?>("jwt\n"), null })
            {
                using var fake = new FakeServer(getToken: () => answer!);
                Check.That(fake.Game.Ready.IsFaulted && fake.Sockets.Count == 0, "it fails with no connection");
                Check.Equal(4003, Check.Throws<ConnectionException>(fake.Game.Ready.GetAwaiter().GetResult).Code, "the code");
            }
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
