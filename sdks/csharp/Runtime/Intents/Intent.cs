using System;
using System.Threading.Tasks;

namespace Truetick
{
    /// <summary>What became of an intent, or of a request about a group or a block.</summary>
    public sealed class Outcome
    {
        internal Outcome(string? reason) => (Success, Reason) = (reason is null, reason);

        internal Outcome(Confirmation it) =>
            (Success, Reason, CooldownRemainingTicks, ServerTruth) = (it.Success, it.Reason, it.CooldownRemainingTicks, it.ServerTruth);

        public bool Success { get; }
        /// <summary>A refusal's, an error's code, `superseded`, `offline`, `interrupted` or `closed`.</summary>
        public string? Reason { get; }
        public long? CooldownRemainingTicks { get; }
        /// <summary>Null unless a tick confirmed or refused it.</summary>
        public ServerTruth? ServerTruth { get; }

        public override string ToString() => Success ? "success" : Reason ?? "refused";
    }

    /// <summary>An attack or a skill, for animation only. What it does comes in snapshots and `Damage` events.</summary>
    public sealed class Cast
    {
        internal Cast(string characterId, string skillId, string? targetId, Position? position) =>
            (CharacterId, SkillId, TargetId, Position) = (characterId, skillId, targetId, position);

        public string CharacterId { get; }
        public string SkillId { get; }
        public string? TargetId { get; }
        public Position? Position { get; }
    }

    /// <summary>An intent that has no answer yet.</summary>
    internal sealed class Intent
    {
        internal Intent(string id, string action, JsonValue data) => (Id, Action, Data) = (id, action, data);

        internal string Id { get; }
        internal string Action { get; }
        internal JsonValue Data { get; }
        internal TaskCompletionSource<Outcome> Answer { get; } = new();
        /// <summary>Where it was meant, so that it fails rather than runs in another zone.</summary>
        internal string? ZoneId { get; set; }
        internal Cast? Cast { get; set; }
        internal int Sendings { get; set; }
        /// <summary>The rate limit turned away a repeat, which says nothing of the first sending.</summary>
        internal bool NeedsRepeat { get; set; }
    }
}
