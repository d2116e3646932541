using System.Linq;

namespace Truetick.Tests
{
    internal static class IntentTests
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

            fake.Push(Crowd.Error("rate_limited", '1'));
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

        public static void ARateLimitRefusesOnlyAFirstSending()
        {
            using var fake = new FakeServer().Join();
            var repeated = fake.Game.Buy("npc-1", "bread");
            fake.Reconnect();
            var fresh = fake.Game.Buy("npc-1", "milk");
            fake.Join();
            for (var sendings = 1; sendings < 4; sendings++)
            {
                Check.Equal(sendings, fake.Socket.Sent("intent").Count(it => it.Contains("bread")), "the count of repeats");
                fake.Push(Crowd.Error("rate_limited", '1'), Crowd.Error("rate_limited", '2'));
                fake.Wait(1000);
            }
            Check.Equal("rate_limited", Check.Completed(fresh).Reason, "what was never sent before");
            Check.That(!repeated.IsCompleted, "what may have run is not refused");
            fake.Push(Crowd.Success('1'));
            Check.That(Check.Completed(repeated).Success, "it gets its first confirmation");
        }

        public static void AHeadingWaitsForThePlayerAndTheMap()
        {
            using var fake = new FakeServer();
            Check.Equal(0, fake.Game.SeenTick, "the tick before any snapshot");
            var stop = fake.Game.Stop();
            var steer = fake.Game.Steer(new Position(1, 0));
            fake.Join();
            Check.Equal("superseded", Check.Completed(stop).Reason, "the older one");
            Check.Equal(new Position(3999.99, 100), fake.Socket.Moves.Single(), "the move");
            fake.Push(Crowd.Success('1'));
            Check.That(Check.Completed(steer).Success, "it gets the move's answer");

            fake.HeldFetch = new();
            fake.Push(Crowd.Full(2, 10, 'b'));
            fake.Game.Steer(new Position(0, -1));
            fake.Game.Poll();
            Check.Equal(1, fake.Socket.Moves.Count, "the count of moves, while the map is the old zone's");
            fake.AnswerFetches();
            Check.Equal(new Position(100, 0), fake.Socket.Moves[^1], "the move after a portal");
        }

        public static void AWaitingHeadingGivesWayToAMoveAndEndsWithTheGame()
        {
            using var fake = new FakeServer();
            var older = fake.Game.Steer(new Position(1, 0));
            fake.Game.Move(new Position(5, 5));
            fake.Game.Poll();
            Check.Equal("superseded", Check.Completed(older).Reason, "the older one");
            var last = fake.Game.Steer(new Position(1, 0));
            fake.Game.Dispose();
            Check.Equal(("closed", "closed"), (Check.Completed(last).Reason, Check.Completed(fake.Game.Stop()).Reason), "the reasons");
        }

        public static void WhatIsTooLargeForTheServerIsNotSent()
        {
            using var fake = new FakeServer().Join();
            var pasted = new string('é', 9000);
            Check.That(!fake.Game.Chat(pasted) && fake.Game.Chat(pasted[..8000]), "only the shorter chat is sent");
            Check.Equal("malformed", Check.Completed(fake.Game.Custom(new CustomIntent("say").With("text", pasted))).Reason, "an intent");
            Check.Equal("malformed", Check.Completed(fake.Game.CreateGuild(pasted)).Reason, "a request");
        }
    }
}
