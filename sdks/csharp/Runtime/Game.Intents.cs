using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading.Tasks;

namespace Truetick
{
    // Each intent completes with the server's answer, never fails, and runs at most once.
    public sealed partial class Game
    {
        /// <summary>The server's burst, and within the 64 intents that it recognises when they are sent again.</summary>
        private const int MaxPending = 60;
        /// <summary>Hundredths must fit 32 bits.</summary>
        private const double MaxCoordinate = 2e7;
        private readonly List<Intent> intents = new();
        private long intentCount;

        /// <summary>Without a skill, the basic attack.</summary>
        public Task<Outcome> Attack(string targetId, string? skillId = null) =>
            Act("attack", Data().With("targetId", targetId).With("skillId", skillId));

        /// <summary>On an entity, or without one on oneself.</summary>
        public Task<Outcome> UseSkill(string skillId, string? targetId = null) =>
            Act("useSkill", Data().With("skillId", skillId).With("targetId", targetId));

        public Task<Outcome> UseSkill(string skillId, Position position) => Act("useSkill", Data().With("skillId", skillId), position);

        /// <summary>At a place, or in its direction. The server tests it against the others where they are drawn now.</summary>
        public Task<Outcome> Aim(string skillId, Position position) =>
            Act("aimSkill", Data().With("skillId", skillId).With("seenTick", SeenTick), position);

        public Task<Outcome> Interact(string targetId, InteractionType type) => Act("interact", Interaction(targetId, type));

        /// <summary>Answers a `Dialogue` event: `choice` is a place in its choices, from 0.</summary>
        public Task<Outcome> Choose(string npcId, int choice) =>
            Act("interact", Interaction(npcId, InteractionType.Choose).With("choice", choice));

        /// <summary>Prices move, so give the one that the player saw.</summary>
        public Task<Outcome> Buy(string npcId, string itemId, long quantity = 1, long? maxPrice = null) =>
            Act("interact", Interaction(npcId, InteractionType.Trade).With("buy", Amount(itemId, quantity).With("maxPrice", maxPrice)));

        public Task<Outcome> Sell(string npcId, string itemId, long quantity = 1, long? minPrice = null) =>
            Act("interact", Interaction(npcId, InteractionType.Trade).With("sell", Amount(itemId, quantity).With("minPrice", minPrice)));

        /// <summary>`itemId` is a stack's id or a template's.</summary>
        public Task<Outcome> Inventory(SubAction subAction, string itemId, long? targetSlot = null, long? quantity = null) =>
            Act("inventory", Amount(itemId, quantity).With("subAction", subAction.WireName()).With("targetSlot", targetSlot));

        public Task<Outcome> Custom(CustomIntent intent) =>
            Act("custom", Data().With("name", intent.Name).With("arguments", Data().Merged(intent.Arguments)));

        /// <summary>Sends a click in `Self.Panel`. `fill` sets the fields that the player changed, and a clicked stack as `item`.</summary>
        public Task<Outcome> Click(PanelClick click, Action<CustomIntent>? fill = null)
        {
            var values = new CustomIntent(click.Intent);
            foreach (var field in Self.Panel?.Rows.SelectMany(it => it) ?? Array.Empty<PanelElement>())
            {
                if (field is { Type: "field", Name: { } name }) values.Arguments.With(name, field.Value);
            }
            fill?.Invoke(values);
            var declared = Data();
            foreach (var name in Content.Json["intents"][click.Intent]["arguments"].Members.Keys) declared.With(name, values.Arguments[name]);
            return Act("custom", Data().With("name", click.Intent).With("arguments", declared.Merged(click.Arguments)));
        }

        public Task<Outcome> ClosePanel() => Act("closePanel", Data());

        /// <summary>Asks a player nearby. `Self.TradeInvitations` and `Self.Trade` say how trades stand.</summary>
        public Task<Outcome> InviteToTrade(string playerId) => Trade("invite", Data().With("targetId", playerId));

        public Task<Outcome> AcceptTrade(string playerId) => Trade("accept", Data().With("targetId", playerId));

        public Task<Outcome> DeclineTrade(string playerId) => Trade("decline", Data().With("targetId", playerId));

        /// <summary>Replaces the whole offer.</summary>
        public Task<Outcome> OfferInTrade(IEnumerable<(string ItemId, long Quantity)> items, long gold = 0) =>
            Trade("offer", Data().With("items", JsonValue.NewArray(items.Select(it => Amount(it.ItemId, it.Quantity)))).With("gold", gold));

        /// <summary>Give the revision that the player looked at: the server refuses if anything changed since.</summary>
        public Task<Outcome> ConfirmTrade(long revision) => Trade("confirm", Data().With("revision", revision));

        public Task<Outcome> CancelTrade() => Trade("cancel", Data());

        private static JsonValue Data() => JsonValue.NewObject();

        private static JsonValue Amount(string itemId, long? quantity) => Data().With("itemId", itemId).With("quantity", quantity);

        private static JsonValue Interaction(string targetId, InteractionType type) =>
            Data().With("targetId", targetId).With("interactionType", type.WireName());

        private static Task<Outcome> Refused(string reason) => Task.FromResult(new Outcome(reason));

        private Task<Outcome> Trade(string step, JsonValue data) => Act("trade", data.With("subAction", step));

        private Task<Outcome> Act(string action, JsonValue data, Position? position = null)
        {
            if (Status == ConnectionStatus.Closed) return Refused("closed");
            if (position is { } at && !(at.Length < MaxCoordinate)) return Refused("malformed");
            position = position?.ToHundredths().ToUnits();
            if (action == "move" && Status != ConnectionStatus.Online)
            {
                foreach (var move in intents.FindAll(it => it.Action == "move")) Settle(move.Id, new Outcome("superseded"));
            }
            if (intents.Count >= MaxPending) return Refused("queue_full");

            var intent = new Intent((++intentCount).ToString("x", CultureInfo.InvariantCulture), action, data.With("position", position));
            if (action is not ("inventory" or "trade") && ZoneId.Length > 0) intent.ZoneId = ZoneId;
            if (Encoder.IsTooLarge(Encoder.Intent(intent))) return Refused("malformed");
            if (action is "attack" or "useSkill" or "aimSkill")
            {
                intent.Cast = new Cast(playerId, data["skillId"].Value as string ?? Content.BasicAttack, data["targetId"].Value as string, position);
            }
            intents.Add(intent);
            if (Status == ConnectionStatus.Online) Transmit(intent);
            ExpectCooldown(intent);
            if (intent.Cast != null) Raise(CastStarted, intent.Cast);
            return intent.Answer.Task;
        }

        private void Transmit(Intent intent)
        {
            link.Send(Encoder.Intent(intent));
            var isEarly = intent.Cast != null && CooldownMs(intent.Cast.SkillId) > 0;
            if (intent.ZoneId == ZoneId && !isEarly && !intent.NeedsRepeat) motion.Predict(intent, clock());
            intent.Sendings++;
            intent.NeedsRepeat = false;
        }

        private void ExpectCooldown(Intent intent)
        {
            if ((intent.Cast?.SkillId ?? CooldownOf(intent.Action, intent.Data)) is not { } id) return;
            var known = Content.Json[intent.Action == "custom" ? "intents" : "skills"][id];
            // A cast's cooldown begins only when the cast is finished.
            if (!known["cast"].IsNull) return;
            cooldowns.Expect(intent.Id, id, known.IsNull ? TickMs : known["cooldownSeconds"].AsDouble() * 1000);
        }

        private string? CooldownOf(string action, JsonValue data)
        {
            if (action == "custom") return data["name"].AsString();
            if (data["interactionType"].AsString() == "gather")
            {
                return view.Entities.TryGetValue(data["targetId"].AsString(), out var node) ? node.TemplateId : null;
            }
            if (data["subAction"].AsString() != "use") return null;
            var itemId = data["itemId"].AsString();
            return Self.Inventory.FirstOrDefault(it => it.ItemId == itemId)?.TemplateId ?? itemId;
        }

        private Intent? FindIntent(string id) => intents.Find(it => it.Id == id);

        private void Settle(string id, Outcome outcome)
        {
            if (FindIntent(id) is not { } intent) return;
            intents.Remove(intent);
            cooldowns.Settle(id, outcome);
            completions.Enqueue(() => intent.Answer.SetResult(outcome));
            if (outcome.Success) return;
            motion.NoteRefused(id);
            if (intent.Cast != null) Raise(() => CastCancelled?.Invoke(intent.Cast, outcome));
        }
    }
}
