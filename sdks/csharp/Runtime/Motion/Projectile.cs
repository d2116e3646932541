using System;
using System.Collections.Generic;

namespace Truetick
{
    /// <summary>A projectile in flight. It is one object from its launch to its end.</summary>
    public sealed class Projectile
    {
        /// <summary>One that has landed is kept so long, for the news of its launch to find it.</summary>
        private const double KeptMs = 2000;
        /// <summary>While it gains, it flies faster by this share.</summary>
        private const double GainShare = 0.5;
        private readonly HashSet<string> struck = new();
        private readonly double speed;
        private readonly double radius;
        private readonly long piercing;
        private Position end;
        private Position before;

        internal Projectile(string sourceId, string skillId, JsonValue info, Position from, Position end)
        {
            (SourceId, SkillId, From, Position, this.end) = (sourceId, skillId, from, from, end);
            (speed, radius, piercing) = (info["speed"].AsDouble(), info["radius"].AsDouble(), info["piercing"].AsLong());
        }

        public string SourceId { get; }
        public string SkillId { get; }
        public Position From { get; }
        /// <summary>Where to draw it.</summary>
        public Position Position { get; private set; }

        /// <summary>The server's. The player's own has only the id of its intent at first.</summary>
        internal string? Id { get; set; }
        internal string? IntentId { get; set; }
        internal double LaunchedMs { get; set; }
        /// <summary>
        /// Another's starts from its shooter, who is drawn in the past, and then gains this much time.
        /// So it is dodged where it is seen by the player, who is drawn ahead.
        /// </summary>
        internal double GainMs { get; set; }
        internal bool IsSpent => struck.Count > piercing;

        internal bool IsForgotten(double nowMs) => !(nowMs < LaunchedMs + 1000 * From.DistanceTo(end) / speed + KeptMs);

        internal void EndAt(Position position) => end = From.Toward(end, From.DistanceTo(position));

        /// <summary>False if it is not in the air now.</summary>
        internal bool Fly(double nowMs)
        {
            var ageMs = nowMs - LaunchedMs;
            var units = (ageMs + Math.Min(ageMs * GainShare, GainMs)) * speed / 1000;
            if (ageMs < 0 || units > From.DistanceTo(end) || IsSpent) return false;
            (before, Position) = (Position, From.Toward(end, units));
            return true;
        }

        /// <summary>The news of a hit takes a round trip, so one vanishes as soon as it is seen to strike.</summary>
        internal void TryStrike(string id, Position centre, double targetRadius)
        {
            var (along, aside) = (Position - before, centre - before);
            var share = along == default ? 0 : (along.X * aside.X + along.Y * aside.Y) / (along.Length * along.Length);
            if (centre.DistanceTo(before.Lerp(Position, Math.Clamp(share, 0, 1))) <= targetRadius + radius) struck.Add(id);
        }
    }
}
