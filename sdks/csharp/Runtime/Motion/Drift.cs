using System;

namespace Truetick
{
    /// <summary>How far from its true place something is still drawn. Small drift stays, and a large leap snaps.</summary>
    internal struct Drift
    {
        internal const double SnapUnits = 3;
        private const double IgnoredUnits = 0.1;
        /// <summary>Slow enough that easing away half a unit never turns a walker round.</summary>
        private const double EaseMs = 150;
        private Position offset;
        private double? easingSinceMs;

        internal void Add(Position by, double nowMs, double snapUnits = SnapUnits)
        {
            if (by == default) return;
            var total = At(nowMs) + by;
            offset = by.Length > snapUnits ? default : total;
            easingSinceMs = total.Length < IgnoredUnits ? null : nowMs;
        }

        internal readonly Position At(double nowMs)
        {
            if (easingSinceMs is not { } sinceMs) return offset;
            var left = Math.Exp(-Math.Max(nowMs - sinceMs, 0) / EaseMs);
            return left < 0.002 ? default : offset * left;
        }
    }
}
