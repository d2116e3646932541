using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Threading.Tasks;

namespace Truetick
{
    /// <summary>
    /// One player's stay in a world, across connections. Use it from one thread, and call
    /// <see cref="Poll"/> once a frame: the state changes, events are raised and tasks complete in that call.
    /// </summary>
    public sealed partial class Game : IDisposable
    {
        private const double HeartbeatMs = 1000;
        private readonly Endpoint endpoint;
        private readonly Func<double> clock;
        private readonly Link link;
        private readonly View view = new();
        private readonly Ground ground = new();
        private readonly Cooldowns cooldowns = new();
        private readonly TaskCompletionSource<bool> ready = new();
        /// <summary>What awaits a task runs at once, so tasks complete when no snapshot is half applied.</summary>
        private readonly Queue<Action> completions = new();
        private Motion motion;
        private ExceptionDispatchInfo? handlerFailure;
        private bool isPolling;
        private (double AtMs, long Bytes) lastBeat;

        /// <summary>Joins the world at `server`, such as `http://localhost:3000`, from the first <see cref="Poll"/> on.</summary>
        public Game(string server, ConnectOptions? options = null)
        {
            options ??= new ConnectOptions();
            (endpoint, clock) = (new Endpoint(server, options.Transport), options.Clock);
            var isRelay = options.Sync == SyncMode.Relay;
            link = new Link(endpoint, options, () => new Decoder(view, this, isRelay), OnStatusChanged);
            Walls = Map.Walls;
            motion = new Motion(view, Player, Content, clock());
            lastBeat = (clock(), 0);
        }

        /// <summary>An entity came into view. Those in view at the start come just before <see cref="Ready"/> completes.</summary>
        public event Action<Entity>? Entered;
        /// <summary>Its position or a field may have changed.</summary>
        public event Action<Entity>? Changed;
        public event Action<Entity>? Left;
        /// <summary>A snapshot has been applied, and its `Left`, `Entered` and `Changed` have been raised.</summary>
        public event Action<long>? Ticked;
        /// <summary>Every event of the server's by its type and data, also those that <see cref="Events"/> lacks.</summary>
        public event Action<string, JsonValue>? AnyEvent;
        public event Action<PlayerJoin>? PlayerJoined;
        public event Action<PlayerLeave>? PlayerLeft;
        /// <summary>The player's own during the call that sends it, and others' when the server relays them.</summary>
        public event Action<Cast>? CastStarted;
        /// <summary>The player's own was refused.</summary>
        public event Action<Cast, Outcome>? CastCancelled;
        public event Action<ConnectionStatus, ConnectionException?>? StatusChanged;
        /// <summary>After a reconnect: `matched`, `diverged` or `unknown`.</summary>
        public event Action<string>? Resumed;
        /// <summary>What happened while the player was away. It is for display, and changes no state.</summary>
        public event Action<Summary>? CaughtUp;
        /// <summary>The view was wrong at this tick, and a fresh snapshot has been asked for.</summary>
        public event Action<long>? Desynced;
        /// <summary>The player is in another zone, whose `Left` and `Entered` follow. Its map comes with `WorldLoaded`.</summary>
        public event Action<string>? ZoneChanged;
        /// <summary>`Content` and `Map` have come: at the start, after a patch, and in another zone.</summary>
        public event Action? WorldLoaded;
        /// <summary>The server refused a message that was no intent, such as a chat message.</summary>
        public event Action<Fault>? Faulted;

        public ServerEvents Events { get; } = new();

        /// <summary>
        /// Completes when the first snapshot, the content and the map have come, or fails with a
        /// <see cref="ConnectionException"/>. Until then the state is empty.
        /// </summary>
        public Task Ready => ready.Task;
        public ConnectionStatus Status => link.Status;
        /// <summary>Logs in as this character again. Keep it secret.</summary>
        public string? Token => link.Token;
        public NetworkStats Stats { get; } = new();

        /// <summary>All that the player sees, itself included.</summary>
        public IReadOnlyDictionary<string, Entity> Entities => view.Entities;
        public Entity Player { get; private set; } = new("");
        /// <summary>What only the player knows: bag, gold, quests and so on. It is replaced when it changes.</summary>
        public Own Self => view.Self;
        /// <summary>The time of day and the weather.</summary>
        public Surroundings World => view.World;
        public Content Content { get; private set; } = new(JsonValue.Null);
        /// <summary>After a portal it is the old zone's, until <see cref="WorldLoaded"/>.</summary>
        public ZoneMap Map { get; private set; } = new("", JsonValue.Null);
        /// <summary>What blocks now: the walls of the map, with the objects and tiles that the player sees.</summary>
        public Walls Walls { get; private set; }
        public string ZoneId => view.ZoneId;
        /// <summary>Belongs to the zone, so it may fall at a portal.</summary>
        public long TickId => view.TickId;
        /// <summary>Belongs to the zone, so a portal or a patch may change it.</summary>
        public double TickMs => 1000.0 / view.TickRate;
        public string StateHash => ViewHash.Format(view.StateHash);
        /// <summary>The tick, with its fraction, as of which the others are drawn now.</summary>
        public double SeenTick => ZoneId.Length == 0 ? 0 : motion.SeenTick(clock());

        /// <summary>
        /// Handles all that has arrived. If event handlers throw, it finishes its work first, and then
        /// throws the first of their exceptions.
        /// </summary>
        public void Poll()
        {
            if (isPolling) return;
            isPolling = true;
            try
            {
                var nowMs = clock();
                link.Poll(nowMs);
                FinishLoading();
                SendWaitingSteer();
                if (nowMs - lastBeat.AtMs >= HeartbeatMs) Beat(nowMs);
            }
            finally
            {
                isPolling = false;
            }
            Complete();
            var failure = handlerFailure;
            handlerFailure = null;
            failure?.Throw();
        }

        /// <summary>Where to draw an entity now: predicted for the player, and interpolated for the rest.</summary>
        public Position PositionOf(Entity entity) => motion.PositionOf(entity, clock());

        /// <summary>Those to draw now. The next call uses the same list again.</summary>
        public IReadOnlyList<Projectile> Projectiles() => motion.Projectiles(clock());

        /// <summary>The tile that a script has laid on the cell that holds this position.</summary>
        public string? TileAt(Position at) => at.X < 0 || at.Y < 0 ? null : ground.TileAt((int)at.X, (int)at.Y);

        /// <summary>Until a skill, item, custom intent or kind of resource is ready. An intent sent then is never early.</summary>
        public double CooldownMs(string id) =>
            cooldowns.RemainingMs(id, clock(), view.TickRate > Walk.UsualTickRate ? Stats.RoundTripMs ?? 0 : 0);

        /// <summary>Leaves for good. Unanswered intents complete with the reason `closed`.</summary>
        public void Dispose()
        {
            link.Close(null);
            if (!isPolling) Complete();
        }

        private void Complete()
        {
            while (completions.TryDequeue(out var complete)) complete();
        }

        private void Beat(double nowMs)
        {
            Stats.BytesPerSecond = (link.BytesReceived - lastBeat.Bytes) * 1000 / (nowMs - lastBeat.AtMs);
            lastBeat = (nowMs, link.BytesReceived);
            InterruptRequests(nowMs - AnswerWaitMs);
            if (Status != ConnectionStatus.Online) return;
            link.Send(Encoder.Message("ping", new JsonValue((long)nowMs)));
            foreach (var intent in intents)
            {
                if (intent.NeedsRepeat) Transmit(intent);
            }
            BeginLoading();
        }

        /// <summary>A game's own exception must not leave a packet half read.</summary>
        private void Raise<T>(Action<T>? handlers, T value)
        {
            try
            {
                handlers?.Invoke(value);
            }
            catch (Exception error)
            {
                handlerFailure ??= ExceptionDispatchInfo.Capture(error);
            }
        }

        private void Raise(Action? handlers) => Raise(static it => it?.Invoke(), handlers);
    }
}
