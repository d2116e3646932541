using System;
using System.Collections.Generic;
using System.Linq;

namespace Truetick
{
    /// <summary>Where to draw everything between snapshots, in one zone at one rate. Time is an argument.</summary>
    internal sealed class Motion
    {
        private readonly View view;
        private readonly Interpolation others;
        private readonly List<Projectile> flying = new();
        private readonly List<Projectile> drawn = new();

        internal Motion(View view, Entity player, Content content, double nowMs)
        {
            (this.view, Player, Content, TickRate) = (view, player, content, view.TickRate);
            Own = new Prediction(player.Position, TickRate, nowMs);
            others = new Interpolation(1000.0 / TickRate);
        }

        internal int TickRate { get; }
        internal Prediction Own { get; }
        internal Entity Player { get; }
        internal Content Content { get; set; }

        internal Position PositionOf(Entity entity, double nowMs) =>
            entity == Player ? Own.Shown(nowMs) : others.PositionOf(entity, nowMs);

        internal double SeenTick(double nowMs) => others.ShownTick(nowMs);

        internal List<Projectile> Projectiles(double nowMs)
        {
            drawn.Clear();
            foreach (var it in flying)
            {
                if (!it.Fly(nowMs)) continue;
                if (it.SourceId == Player.Id)
                {
                    foreach (var entity in view.Entities.Values)
                    {
                        if (IsFoe(entity)) TryStrike(it, entity, nowMs);
                    }
                }
                else if (IsFoe(it.SourceId)) TryStrike(it, Player, nowMs);
                if (!it.IsSpent) drawn.Add(it);
            }
            return drawn;
        }

        /// <summary>Call it only for an intent that no cooldown holds back.</summary>
        internal void Predict(Intent intent, double nowMs)
        {
            if (Player.State == "dead") return;
            if (intent.Action == "move") Own.Move(intent.Id, Position.Read(intent.Data["position"]), nowMs);
            if (intent.Cast is not { } cast || !Content.Skills.TryGetValue(cast.SkillId, out var skill) || !IsAble(skill)) return;
            var casting = skill.Json["cast"];
            if (Lists(casting["interruptedBy"], "move")) Own.Move(intent.Id, null, nowMs);
            if (casting.IsNull && cast.TargetId is null && cast.Position is { } aim)
            {
                PredictRelease(intent.Id, cast.SkillId, skill, aim, nowMs);
            }
        }

        internal void NoteRefused(string intentId)
        {
            Own.Settle(intentId, null);
            flying.RemoveAll(it => it.IntentId == intentId);
        }

        internal void NoteSnapshot(Snapshot snapshot, double nowMs)
        {
            foreach (var it in snapshot.Confirmations) Own.Settle(it.ClientIntentId, it.Success ? it.ServerTruth.TickId : null);
            if (Player.State == "dead") Own.Halt();
            Own.Reconcile(view.TickId, Player.Position, view.Self.Stats.MoveSpeed, nowMs);
            others.Record(view, nowMs, snapshot.WasHeld);
            for (var index = flying.Count - 1; index >= 0; index--)
            {
                if (flying[index].IsForgotten(nowMs)) flying.RemoveAt(index);
            }
        }

        internal void NoteEvent(string type, JsonValue data, double roundTripMs, double nowMs)
        {
            if (type == "projectile_launched") NoteLaunch(new Launch(data), roundTripMs, nowMs);
            if (type == "projectile_ended")
            {
                flying.Find(it => it.Id == data["projectileId"].AsString())?.EndAt(Position.Read(data["position"]));
            }
            if (type == "shoved" && data["entityId"].AsString() == Player.Id)
            {
                Own.NoteShove(Position.Read(data["target"]), data["speed"].AsDouble(), nowMs);
            }
        }

        private static bool Lists(JsonValue list, string word) => list.Items.Any(it => it.AsString() == word);

        /// <summary>By the teams if both have one. Otherwise it errs toward no: it knows nothing of safe places.</summary>
        private bool IsFoe(Entity other) =>
            other.Team != null && Player.Team != null ? other.Team != Player.Team : other.Kind is "monster" or "dummy";

        private bool IsFoe(string id) => view.Entities.TryGetValue(id, out var entity) && IsFoe(entity);

        private void TryStrike(Projectile projectile, Entity entity, double nowMs)
        {
            if (entity.State == "dead") return;
            var radius = entity.Kind == "player" ? JsonValue.Null : Content.Json["creatures"][entity.TemplateId ?? ""]["radius"];
            projectile.TryStrike(entity.Id, PositionOf(entity, nowMs), radius.IsNull ? Content.PlayerRadius : radius.AsDouble());
        }

        private bool IsAble(SkillInfo skill)
        {
            bool IsBlocked(string what) => Player.Effects.Any(id => Lists(Content.Json["effects"][id]["blocks"], what));
            var isHeld = IsBlocked("skills") || (!skill.Json["dash"].IsNull && IsBlocked("move"));
            return !isHeld && Player.Casting is null && (Player.Mana ?? 0) >= skill.Mana;
        }

        private void PredictRelease(string intentId, string skillId, SkillInfo skill, Position aim, double nowMs)
        {
            if (Own.Walls is not { } walls) return;
            var (projectile, dash) = (skill.Json["projectile"], skill.Json["dash"]);
            // What is aimed at an area goes no further than its centre.
            var stopsAtAim = !skill.Json["areaRadius"].IsNull && skill.Range > 0;
            Position EndFrom(Position start, double units) =>
                walls.FurthestClear(start, start.Toward(aim, stopsAtAim ? Math.Min(units, start.DistanceTo(aim)) : units));
            if (!projectile.IsNull)
            {
                var from = Own.Shown(nowMs);
                var end = EndFrom(from, Content.PlayerRadius + skill.Range);
                flying.Add(new Projectile(Player.Id, skillId, projectile, from, end) { IntentId = intentId, LaunchedMs = nowMs });
            }
            // A charge ends at its target, whose place the server decides.
            if (!dash.IsNull && (!projectile.IsNull || skill.Targeting is not ("enemy" or "ally")))
            {
                Own.Dash(intentId, dash["speed"].AsDouble(), start => EndFrom(start, dash["distance"].AsDouble()), nowMs);
            }
        }

        private void NoteLaunch(Launch launch, double roundTripMs, double nowMs)
        {
            if (launch.SourceId == Player.Id && flying.Find(it => it.Id is null && it.SkillId == launch.SkillId) is { } predicted)
            {
                predicted.Id = launch.ProjectileId;
                return;
            }
            var info = Content.Json["skills"][launch.SkillId]["projectile"];
            if (Own.Walls is null || info.IsNull) return;
            var waitMs = (view.TickId - 1 - SeenTick(nowMs)) * 1000 / TickRate;
            flying.Add(new Projectile(launch.SourceId, launch.SkillId, info, launch.From, Own.Walls.FurthestClear(launch.From, launch.To))
            {
                Id = launch.ProjectileId,
                LaunchedMs = nowMs + waitMs,
                GainMs = IsFoe(launch.SourceId) ? waitMs + roundTripMs : 0,
            });
        }
    }
}
