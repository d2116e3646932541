using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Truetick.Tests
{
    internal static class LiveTests
    {
        public static void AnIntentWhoseAnswerIsLostInACrashRunsOnce()
        {
            using var server = new LiveServer();
            var lossy = new LossyTransport();
            var ada = server.Join(new ConnectOptions { Name = "Ada", Transport = lossy });
            var watcher = server.Join(new ConnectOptions { Name = "Bob" });
            var (id, health) = (ada.Player.Id, ada.Player.Health);
            lossy.Socket!.IsLosing = true;
            var lost = ada.Custom(new CustomIntent("suffer").With("points", 7));
            server.Until(() => watcher.Entities[id].Health < health, "it has run");
            var once = watcher.Entities[id].Health;
            server.Kill();
            server.Until(() => ada.Status == ConnectionStatus.Reconnecting, "the loss is noticed");
            Check.That(!lost.IsCompleted, "the answer was lost");
            var waiting = ada.Inventory(SubAction.Drop, "gold", quantity: 5);
            server.Start();
            server.Succeeds(lost);
            server.Succeeds(waiting);
            Check.Equal((id, once, 295L), (ada.Player.Id, ada.Player.Health, ada.Self.Gold), "the character");
        }

        public static void APlayerBuildsFightsAndTravels()
        {
            foreach (var (sync, tickRate) in new[] { (SyncMode.Snapshot, 10), (SyncMode.Relay, 60) })
            {
                using var server = new LiveServer(tickRate);
                var game = server.Join(new ConnectOptions { Name = "Zoë & co", Sync = sync });
                Check.Equal(("Zoë & co", 1000.0 / tickRate), (game.Player.Name, game.TickMs), "the name and the tick");
                var (grams, damage) = (0L, 0L);
                game.Events.Custom += it => grams += it.Data["grams"].AsLong();
                game.Events.Damage += it => damage += it.Damage;
                server.Succeeds(game.Custom(new CustomIntent("build")));
                server.Until(() => grams == 300 && game.Self.Panel != null, "the script's event and panel come");
                Check.Equal(("très fier", "trout"), (game.Player.Fields["mood"]["word"].AsString(), game.Self.Fields["secrets"][0].AsString()), "the fields");
                Check.Equal(("lava", true), (game.TileAt(new Position(23, 18)), game.Walls.Blocks(23, 18)), "the ground");
                server.Succeeds(game.Click(game.Self.Panel!.Rows[1][0].Click!, it => it.With("undeclared", 1)));
                server.Until(() => game.Self.Panel is null && game.TileAt(new Position(23, 18)) is null, "the click clears both");

                server.Succeeds(game.Aim("bolt", game.Entities.Values.First(it => it.Kind == "dummy").Position));
                server.Until(() => damage > 0, "the bolt strikes");
                server.Succeeds(game.Interact(game.Entities.Values.First(it => it.Kind == "resource").Id, InteractionType.Gather));
                server.Succeeds(game.Inventory(SubAction.Equip, "sword"));
                server.Succeeds(game.Move(new Position(20.5, 19.5), -90));
                server.Until(() => game.Map.ZoneId == "cellar", "the portal leads on");
                var goal = new Position(6.5, 4.5);
                server.Succeeds(game.Move(goal));
                server.Until(() => game.Player.Position == goal && game.PositionOf(game.Player).DistanceTo(goal) < 0.1, "it arrives");

                server.Edit("name = \"Yard\"", "name = \"Garden\"");
                server.Admin("reload", "{}");
                server.Until(() => game.Content.Name == "Garden" && game.Stats.HashesChecked > 1, "the patch comes");
                Check.Equal(0, game.Stats.Desyncs, "the count of desyncs");
            }
        }

        public static void PlayersRegisterTradeGroupAndChat()
        {
            using var server = new LiveServer();
            var accounts = new Accounts(server.Url);
            var registered = server.Await(accounts.Register("ada", "a long password", "Ada"));
            Check.Equal("wrong_password", Check.Throws<AccountException>(() => server.Await(accounts.LogIn("ada", "not that one"))).Code, "the code");
            var session = server.Await(accounts.ChangePassword(registered.Token, "a long password", "another long one"));
            Check.Equal(4003, Check.Throws<ConnectionException>(() => server.Join(new ConnectOptions { Token = registered.Token })).Code, "a revoked token");
            var ada = server.Join(new ConnectOptions { Token = session.Token, Verbosity = Verbosity.Full });
            var bob = server.Join(new ConnectOptions { Name = "Bob" });

            server.Succeeds(ada.InviteToTrade(bob.Player.Id));
            server.Succeeds(bob.AcceptTrade(session.PlayerId));
            server.Succeeds(ada.OfferInTrade(new[] { ("sword", 1L) }, 20));
            server.Until(() => bob.Self.Trade?.Theirs.Gold == 20, "the offer shows");
            server.Succeeds(bob.ConfirmTrade(bob.Self.Trade!.Revision));
            server.Succeeds(ada.ConfirmTrade(ada.Self.Trade!.Revision));
            server.Until(() => bob.Self.Gold == 320, "the gold changes hands");

            server.Succeeds(ada.Invite(GroupKind.Party, "Bob"));
            server.Until(() => bob.Invitations.Any(), "the invitation comes");
            server.Succeeds(bob.Accept(GroupKind.Party, session.PlayerId));
            Check.Equal(2, bob.Party?.Members.Count, "the party's size");
            var heard = new List<string>();
            bob.Events.Chat += it => heard.Add(it.Channel);
            Check.That(ada.Chat("hello", ChatChannel.Party) && ada.Whisper("Bob", "psst"), "both are sent");
            server.Until(() => heard.Contains("party") && heard.Contains("whisper"), "both are heard");
            server.Succeeds(bob.Block("Ada"));
            Check.Equal("Ada", bob.Blocked.Single().Name, "the blocked player");
            server.Await(accounts.LogOut(session.Token));
            server.Until(() => ada.Status == ConnectionStatus.Closed, "logging out ends the game");

            ConnectionException? cause = null;
            bob.StatusChanged += (_, it) => cause = it;
            server.Admin("ban", $"{{\"playerId\":\"{bob.Player.Id}\",\"reason\":\"spam\"}}");
            server.Until(() => bob.Status == ConnectionStatus.Closed, "a ban ends the game");
            Check.Equal((4004, "spam"), (cause!.Code, cause.Ban?.Reason), "the ban");
        }

        private sealed class LossyTransport : ITransport
        {
            private readonly SystemTransport real = new();

            internal LossySocket? Socket { get; private set; }

            public ISocket Open(Uri url, IReadOnlyList<string> protocols) => Socket = new LossySocket(real.Open(url, protocols));

            public Task<(int Status, string Body)> Fetch(Uri url, string? json, string? bearerToken) => real.Fetch(url, json, bearerToken);
        }

        private sealed class LossySocket : ISocket
        {
            private readonly ISocket real;

            internal LossySocket(ISocket real) => this.real = real;

            public bool IsOpen => real.IsOpen;
            public (int Code, string Reason)? Closed => real.Closed;
            internal bool IsLosing { get; set; }

            public void Send(byte[] message) => real.Send(message);

            public bool TryReceive(out ArraySegment<byte> message) => real.TryReceive(out message) && !IsLosing;

            public void Dispose() => real.Dispose();
        }
    }
}
