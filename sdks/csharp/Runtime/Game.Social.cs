using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Truetick
{
    public enum ChatChannel
    {
        /// <summary>All who see the player.</summary>
        Local,
        Global,
        Party,
        Guild,
    }

    // Chat, parties, guilds and blocks. Unlike an intent, none of it is sent again after a reconnect.
    public sealed partial class Game
    {
        /// <summary>An answer is lost if it comes while the player is between zones.</summary>
        private const double AnswerWaitMs = 10_000;
        private readonly List<(string Id, double SentMs, TaskCompletionSource<Outcome> Answer)> requests = new();
        private readonly HashSet<string> online = new();
        private Society society = new(JsonValue.Null);
        private double societyToldMs;
        private long requestCount;

        /// <summary>After connecting it is known a tick or two late: see `Events.Society`.</summary>
        public Roster? Party => society.Party;
        public Roster? Guild => society.Guild;
        /// <summary>The ids of the party's and the guild's members who are in the world.</summary>
        public IReadOnlyCollection<string> Online => online;
        /// <summary>To parties and guilds: those that have not lapsed, the oldest first.</summary>
        public IEnumerable<Invitation> Invitations => society.Invitations.Where(it => clock() - societyToldMs < it.ExpiresInMs);
        /// <summary>Those whose chat and invitations do not reach the player.</summary>
        public IReadOnlyList<BlockedPlayer> Blocked => society.Blocked;
        /// <summary>While the player is muted: why, and until when.</summary>
        public Sanction? Mute { get; private set; }

        /// <summary>False when offline, or over 16 KiB. A refusal comes as <see cref="Faulted"/>.</summary>
        public bool Chat(string message, ChatChannel channel = ChatChannel.Local) => SendChat(message, null, channel switch
        {
            ChatChannel.Global => "global",
            ChatChannel.Party => "party",
            ChatChannel.Guild => "guild",
            _ => "local",
        });

        /// <summary>`player`, here and below, is an id or a name that only one player online has.</summary>
        public bool Whisper(string player, string message) => SendChat(message, player, "whisper");

        public Task<Outcome> CreateGuild(string name) => Social(GroupKind.Guild, "create", null, name);

        public Task<Outcome> Invite(GroupKind group, string player) => Social(group, "invite", player);

        /// <summary>Joins the player who asked.</summary>
        public Task<Outcome> Accept(GroupKind group, string playerId) => Social(group, "accept", playerId);

        public Task<Outcome> Decline(GroupKind group, string playerId) => Social(group, "decline", playerId);

        public Task<Outcome> Kick(GroupKind group, string playerId) => Social(group, "kick", playerId);

        public Task<Outcome> PassLead(GroupKind group, string playerId) => Social(group, "lead", playerId);

        /// <summary>Makes a member of the guild an officer.</summary>
        public Task<Outcome> Promote(string playerId) => Social(GroupKind.Guild, "promote", playerId);

        public Task<Outcome> Demote(string playerId) => Social(GroupKind.Guild, "demote", playerId);

        public Task<Outcome> Leave(GroupKind group) => Social(group, "leave", null);

        public Task<Outcome> Disband(GroupKind group) => Social(group, "disband", null);

        /// <summary>Keeps a player's chat and invitations away.</summary>
        public Task<Outcome> Block(string player) => Request("block", Data().With("player", player));

        public Task<Outcome> Unblock(string player) => Request("unblock", Data().With("player", player));

        private bool SendChat(string message, string? to, string channel)
        {
            var chat = Encoder.Message("chat", Data().With("message", message).With("channel", channel).With("to", to));
            return !Encoder.IsTooLarge(chat) && link.Send(chat);
        }

        private Task<Outcome> Social(GroupKind group, string operation, string? player, string? name = null) =>
            Request("social", Data().With("group", group.WireName()).With("operation", operation).With("player", player).With("name", name));

        private Task<Outcome> Request(string type, JsonValue payload)
        {
            var id = $"social-{++requestCount}";
            var request = Encoder.Message(type, payload, id);
            if (Encoder.IsTooLarge(request)) return Refused("malformed");
            if (!link.Send(request)) return Refused("offline");
            requests.Add((id, clock(), new()));
            return requests[^1].Answer.Task;
        }

        /// <summary>Without a reason, it succeeded.</summary>
        private void SettleRequest(string id, string? reason)
        {
            var index = requests.FindIndex(it => it.Id == id);
            if (index < 0) return;
            var answer = requests[index].Answer;
            requests.RemoveAt(index);
            completions.Enqueue(() => answer.SetResult(new Outcome(reason)));
        }

        private void InterruptRequests(double sentBeforeMs)
        {
            while (requests.Count > 0 && requests[0].SentMs < sentBeforeMs) SettleRequest(requests[0].Id, "interrupted");
        }

        private void NoteSocialEvent(string type, JsonValue data)
        {
            switch (type)
            {
                case "society":
                    (society, societyToldMs) = (new Society(data), clock());
                    online.Clear();
                    online.UnionWith(society.Online);
                    break;
                case "presence" when data["online"].AsBool(): online.Add(data["playerId"].AsString()); break;
                case "presence": online.Remove(data["playerId"].AsString()); break;
                case "social_done": SettleRequest(data["clientIntentId"].AsString(), null); break;
                case "muted": Mute = new Sanction(data); break;
                case "unmuted": Mute = null; break;
            }
        }
    }
}
