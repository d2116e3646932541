using System.Collections.Generic;
using System.Linq;

namespace Truetick.Tests
{
    /// <summary>Against the real server, in the world `market`.</summary>
    internal static class MarketTests
    {
        private const string World = "sdks/csharp/Tests~/market";

        public static void APlayerBuysAndSellsAtThePriceSeen()
        {
            using var server = new LiveServer(world: World);
            var game = server.Join(new ConnectOptions { Name = "Ada" });
            var baker = game.Entities.Values.Single(it => it.Kind == "townsfolk").Id;
            ShopOffer? offer = null;
            game.Events.Shop += it => offer ??= it.Offers.Single();
            server.Succeeds(game.Interact(baker, InteractionType.Trade));
            server.Until(() => offer != null, "the offers come");
            Check.Equal(("bread", 10L, (long?)5), (offer!.ItemId, offer.Price, offer.Stock), "the offer");
            Check.Equal("price_changed", server.Await(game.Buy(baker, "bread", maxPrice: 9)).Reason, "a lower bid");
            server.Succeeds(game.Buy(baker, "bread", 3, offer.Price));
            Check.Equal("price_changed", server.Await(game.Sell(baker, "bread", minPrice: 5)).Reason, "a higher ask");
            server.Succeeds(game.Sell(baker, "bread", 2, offer.SellPrice));
            var loaves = game.Self.Inventory.Single(it => it.TemplateId == "bread").Quantity;
            Check.Equal((70 + 2 * offer.SellPrice, 1L), (game.Self.Gold, loaves), "gold and loaves");
        }

        public static void AClickCarriesAPanelsFieldsOrItsStack()
        {
            using var server = new LiveServer(world: World);
            var game = server.Join(new ConnectOptions { Name = "Ada" });
            var heard = new List<string>();
            game.Events.Custom += it => heard.Add(it.Data.AsString());
            server.Succeeds(game.Buy(game.Entities.Values.Single(it => it.Kind == "townsfolk").Id, "bread", 3));
            server.Succeeds(game.Custom(new CustomIntent("open-form")));
            server.Until(() => game.Self.Panel != null, "the panel opens");
            var elements = game.Self.Panel!.Rows.SelectMany(it => it).ToLookup(it => it.Type);
            var (button, slots) = (elements["button"].Single(), elements["slots"].Single());
            server.Succeeds(game.Click(button.Click!));
            server.Succeeds(game.Click(button.Click!, it => it.With("count", 5).With("sliced", false).With("form", 8)));
            server.Succeeds(game.Click(slots.Click!, it => it.With("item", slots.Stacks.Single(stack => stack.TemplateId == "bread").ItemId)));
            server.Until(() => heard.Count == 3, "the script answers");
            Check.Equal("7: 2 crusty true|7: 5 crusty false|3 shown", string.Join("|", heard), "what the script got");
            server.Succeeds(game.ClosePanel());
            server.Until(() => game.Self.Panel is null, "the panel closes");
        }

        public static void AGuildHasRanks()
        {
            using var server = new LiveServer(world: World);
            var (ada, bob) = FoundGuild(server);
            static string Ranks(Game game) => string.Join(" ", game.Guild!.Members.OrderBy(it => it.Name).Select(it => it.Rank));
            Check.Equal("rank_too_low", server.Await(bob.Kick(GroupKind.Guild, ada.Player.Id)).Reason, "a member's kick");
            server.Succeeds(ada.Promote(bob.Player.Id));
            Check.Equal("leader officer", Ranks(ada), "the ranks");
            server.Succeeds(ada.PassLead(GroupKind.Guild, bob.Player.Id));
            server.Succeeds(bob.Demote(ada.Player.Id));
            Check.Equal("member leader", Ranks(bob), "the ranks");
            server.Succeeds(ada.Leave(GroupKind.Guild));
            server.Succeeds(bob.Invite(GroupKind.Guild, "Ada"));
            server.Succeeds(ada.Decline(GroupKind.Guild, bob.Player.Id));
            Check.That(ada.Guild is null && !ada.Invitations.Any(), "she has left and declined");
            server.Succeeds(bob.Disband(GroupKind.Guild));
            Check.Equal(null, bob.Guild, "the guild");
        }

        public static void AGuildSharesAnInstanceThroughARestart()
        {
            using var server = new LiveServer(world: World);
            var (ada, bob) = FoundGuild(server);
            var cy = server.Join(new ConnectOptions { Name = "Cy" });
            foreach (var game in new[] { ada, bob, cy })
            {
                server.Succeeds(game.Custom(new CustomIntent("enter-hall")));
                server.Until(() => game.Map.Width == 30, "the hall's map comes");
            }
            var hall = "hall:" + ada.Guild!.Id;
            Check.Equal((hall, hall, "hall:" + cy.Player.Id), (ada.Map.ZoneId, bob.ZoneId, cy.ZoneId), "the zones");
            server.Kill();
            server.Until(() => ada.Status == ConnectionStatus.Reconnecting && bob.Status == ada.Status, "the loss is noticed");
            server.Start();
            server.Succeeds(bob.Steer(new Position(1, 0)));
            server.Until(() => ada.Entities.TryGetValue(bob.Player.Id, out var it) && it.Position.X > 4, "she sees him walk");
            server.Until(() => ada.Guild != null && ada.Online.Contains(bob.Player.Id), "the guild is told again");
            Check.Equal((hall, 0L), (ada.ZoneId, ada.Stats.Desyncs), "the zone and the desyncs");
        }

        private static (Game Leader, Game Member) FoundGuild(LiveServer server)
        {
            var ada = server.Join(new ConnectOptions { Name = "Ada" });
            var bob = server.Join(new ConnectOptions { Name = "Bob" });
            server.Succeeds(ada.CreateGuild("Owls"));
            server.Succeeds(ada.Invite(GroupKind.Guild, bob.Player.Id));
            server.Until(() => bob.Invitations.Any(it => it.GuildName == "Owls"), "the invitation comes");
            server.Succeeds(bob.Accept(GroupKind.Guild, ada.Player.Id));
            return (ada, bob);
        }
    }
}
