using System;
using System.Collections.Generic;

namespace Truetick
{
    /// <summary>An entity's positions in the last ticks.</summary>
    internal sealed class Trail
    {
        private readonly Position[] ring;
        private int newest;
        private int count;
        private Drift drift;

        internal Trail(int ticks) => ring = new Position[ticks];

        internal void Add(Position position, Position correction, double nowMs)
        {
            if (correction != default)
            {
                for (var index = 0; index < ring.Length; index++) ring[index] += correction;
                drift.Add(correction * -1, nowMs);
            }
            if (ring[newest].DistanceTo(position) > Drift.SnapUnits) count = 0;
            newest = (newest + 1) % ring.Length;
            ring[newest] = position;
            count = Math.Min(count + 1, ring.Length);
        }

        internal Position At(double ticksAgo, double nowMs)
        {
            var age = Math.Clamp(ticksAgo, 0, count - 1);
            return Back((int)age).Lerp(Back((int)Math.Ceiling(age)), age % 1) + drift.At(nowMs);
        }

        private Position Back(int ticks) => ring[(newest - ticks + ring.Length) % ring.Length];
    }

    /// <summary>Everyone else is drawn a little in the past, between two positions that have both arrived.</summary>
    internal sealed class Interpolation
    {
        private const double KeptMs = 800;
        private const double JitterWindowMs = 3000;
        private const double MaxJitterMs = 400;
        /// <summary>The playback clock runs at most this much fast or slow while it adapts.</summary>
        private const double MaxClockSkew = 0.1;
        private readonly double tickMs;
        /// <summary>For each recent snapshot, its time of arrival less its tick's time.</summary>
        private readonly Queue<double> latenessMs;
        private long tick = long.MinValue;
        private (double FromMs, double ToMs, double SinceMs) lag;

        internal Interpolation(double tickMs) =>
            (this.tickMs, latenessMs) = (tickMs, new Queue<double>((int)(JitterWindowMs / tickMs) + 2));

        internal void Record(View view, double nowMs, bool wasHeld)
        {
            var isUnbroken = view.TickId == tick + 1;
            tick = view.TickId;
            if (!isUnbroken) latenessMs.Clear();
            if (!wasHeld) AdaptClock(nowMs);
            foreach (var entity in view.Entities.Values)
            {
                if (!isUnbroken || entity.Trail is null) entity.Trail = new Trail(Math.Max((int)(KeptMs / tickMs), 2));
                entity.Trail.Add(entity.Position, entity.Correction, nowMs);
            }
        }

        /// <summary>With its fraction.</summary>
        internal double ShownTick(double nowMs) => Math.Min((nowMs - LagMs(nowMs)) / tickMs - 1, tick);

        internal Position PositionOf(Entity entity, double nowMs) =>
            entity.Trail?.At(tick - ShownTick(nowMs), nowMs) ?? entity.Position;

        /// <summary>Plays back as late as the latest recent snapshot came, so that jitter leaves no gaps.</summary>
        private void AdaptClock(double nowMs)
        {
            var isFirst = latenessMs.Count == 0;
            latenessMs.Enqueue(nowMs - tick * tickMs);
            if (latenessMs.Count > JitterWindowMs / tickMs) latenessMs.Dequeue();
            var (least, most) = (double.MaxValue, double.MinValue);
            foreach (var each in latenessMs) (least, most) = (Math.Min(least, each), Math.Max(most, each));
            var toMs = Math.Min(most, least + MaxJitterMs);
            var current = LagMs(nowMs);
            lag = (!isFirst && Math.Abs(toMs - current) <= MaxJitterMs ? current : toMs, toMs, nowMs);
        }

        private double LagMs(double nowMs)
        {
            var most = Math.Max(nowMs - lag.SinceMs, 0) * MaxClockSkew;
            return lag.FromMs + Math.Clamp(lag.ToMs - lag.FromMs, -most, most);
        }
    }
}
