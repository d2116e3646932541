using System;

namespace Truetick
{
    // What the server's messages do to the game.
    public sealed partial class Game : IReceiver
    {
        /// <summary>The server allows one `resume` a second.</summary>
        private const double ResumeGapMs = 1200;
        private string playerId = "";
        private string announcedZoneId = "";
        private double resumeAskedMs = double.NegativeInfinity;
        private bool isUnsound;
        private Fault? expulsion;

        // Others are walked by the map alone: the server says where anything else holds them up.
        Walls? IReceiver.MapWalls => Map.ZoneId == ZoneId ? Map.Walls : null;

        void IReceiver.Receive(JsonValue message)
        {
            if (Status == ConnectionStatus.Closed) return;
            var payload = message["payload"];
            switch (message["type"].AsString())
            {
                case "welcome": ReceiveWelcome(payload); break;
                case "event": ReceiveEvent(payload["eventType"].AsString(), payload["data"]); break;
                case "player_join": Raise(PlayerJoined, new PlayerJoin(payload)); break;
                case "player_leave": Raise(PlayerLeft, new PlayerLeave(payload)); break;
                case "resumed": Raise(Resumed, payload["status"].AsString()); break;
                case "causal_catchup_summary": Raise(CaughtUp, new Summary(payload)); break;
                case "error": ReceiveFault(new Fault(payload)); break;
                case "pong": Stats.CountRoundTrip(clock() - payload.AsDouble() - message["heldMs"].AsDouble()); break;
            }
        }

        void IReceiver.Receive(Snapshot snapshot)
        {
            if (Status == ConnectionStatus.Closed) return;
            var nowMs = clock();
            var isNewZone = ZoneId != announcedZoneId;
            announcedZoneId = ZoneId;
            ground.Follow(view);
            if (view.Entities.TryGetValue(playerId, out var player)) Player = player;
            if (isNewZone || view.TickRate != motion.TickRate || Player != motion.Player)
            {
                motion = new Motion(view, Player, Content, nowMs);
                // The player may be back before the other zone's map has come.
                if (Map.ZoneId == ZoneId) motion.Own.Walls = Walls;
            }
            motion.NoteSnapshot(snapshot, nowMs);
            Stats.PredictionError = motion.Own.Error;
            cooldowns.Sync(view, nowMs);
            if (snapshot.IsFull)
            {
                isUnsound = false;
                BeginLoading();
            }
            CheckHash(snapshot.HashMatches, nowMs);
            foreach (var it in snapshot.Confirmations) Settle(it.ClientIntentId, new Outcome(it));
            if (isNewZone) cooldowns.ForgetRefusals();
            link.MarkOnline();
            if (!isLoaded) return;

            if (isNewZone) Raise(ZoneChanged, ZoneId);
            foreach (var entity in view.Left) Raise(Left, entity);
            foreach (var entity in view.Entered) Raise(Entered, entity);
            foreach (var entity in view.Changed) Raise(Changed, entity);
            Raise(Ticked, TickId);
        }

        private void CheckHash(bool? matches, double nowMs)
        {
            if (matches != null) Stats.HashesChecked++;
            if (matches == false && !isUnsound)
            {
                isUnsound = true;
                Stats.Desyncs++;
                Raise(Desynced, TickId);
            }
            if (isUnsound && nowMs - resumeAskedMs >= ResumeGapMs) AskToResume();
        }

        private void AskToResume()
        {
            resumeAskedMs = clock();
            link.Send(Encoder.Message("resume", JsonValue.NewObject().With("tickId", TickId).With("stateHash", StateHash).With("zoneId", ZoneId)));
        }

        private void ReceiveWelcome(JsonValue welcome)
        {
            playerId = welcome["playerId"].AsString();
            link.KeepToken(welcome["sessionToken"].AsString());
            if (Status == ConnectionStatus.Reconnecting) AskToResume();
            // A new connection is told only of the ties that there are.
            if (Party != null || Guild != null || Blocked.Count + society.Invitations.Count > 0)
            {
                ReceiveEvent("society", JsonValue.NewObject());
            }
            if (Mute != null) ReceiveEvent("unmuted", JsonValue.NewObject());
        }

        private void ReceiveEvent(string type, JsonValue data)
        {
            motion.NoteEvent(type, data, Stats.RoundTripMs ?? 0, clock());
            NoteSocialEvent(type, data);
            Raise(() => Events.Raise(type, data));
            Raise(() => AnyEvent?.Invoke(type, data));
            if (type != "action" || !isLoaded) return;
            var it = new RelayedAction(data);
            if (it.CharacterId != playerId && it.Action is "attack" or "useSkill")
            {
                Raise(CastStarted, new Cast(it.CharacterId, it.SkillId ?? Content.BasicAttack, it.TargetId, it.Target));
            }
        }

        private void ReceiveFault(Fault fault)
        {
            if (fault.ClientIntentId is { Length: > 0 } id)
            {
                if (fault.Code is "rate_limited" or "queue_full" && FindIntent(id) is { Sendings: > 1, Action: not "move" } repeated)
                {
                    repeated.NeedsRepeat = true;
                    return;
                }
                SettleRequest(id, fault.Reason ?? fault.Code);
                Settle(id, new Outcome(fault.Reason ?? fault.Code));
            }
            else if (fault.Code is "kicked" or "banned") expulsion = fault;
            else Raise(Faulted, fault);
        }

        private void OnStatusChanged(ConnectionException? cause)
        {
            var status = Status;
            // A close frame has room for only the beginning of a reason.
            if (cause?.Code == CloseCode.Kicked && expulsion != null)
            {
                var reason = expulsion.Sanction is { Reason: { Length: > 0 } why } ? $"{expulsion.Code}: {why}" : expulsion.Message;
                cause = new ConnectionException(CloseCode.Kicked, reason, expulsion.Sanction);
            }
            if (status == ConnectionStatus.Online) intents.ForEach(Transmit);
            else
            {
                motion.Own.Halt();
                InterruptRequests(double.PositiveInfinity);
            }
            if (status == ConnectionStatus.Closed)
            {
                while (intents.Count > 0) Settle(intents[0].Id, new Outcome("closed"));
                DropWaitingSteer("closed");
                completions.Enqueue(() => ready.TrySetException(cause ?? new ConnectionException(CloseCode.Normal, "")));
            }
            Raise(() => StatusChanged?.Invoke(status, cause));
        }
    }
}
