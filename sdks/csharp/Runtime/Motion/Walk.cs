using System;

namespace Truetick
{
    /// <summary>A walk toward a target in hundredths, at a speed in units a second.</summary>
    internal readonly struct Leg
    {
        internal readonly Position Target;
        internal readonly double Speed;

        internal Leg(Position target, double speed) => (Target, Speed) = (target, speed);
    }

    /// <summary>The server's walking rule, in its integers.</summary>
    internal static class Walk
    {
        /// <summary>Hundredths in one tile.</summary>
        internal const int Unit = 100;
        internal const int UsualTickRate = 10;
        /// <summary>In a hundredth. Above the usual rate, the rule counts in these.</summary>
        internal const int FineParts = 600;
        /// <summary>Far beyond any real speed: it bounds the work that a broken message can ask for.</summary>
        private const int MaxUnitsPerTick = 4096;

        /// <summary>Math.Round would take halves to the even number.</summary>
        internal static double Round(double value) => Math.Floor(value + 0.5);

        /// <summary>One tick's walk, in hundredths. They are whole, but in a fast zone.</summary>
        internal static Position Stride(Walls walls, Position from, Leg leg, int tickRate)
        {
            double parts = tickRate == UsualTickRate ? 1 : FineParts;
            var unit = (long)(Unit * parts);
            var (x, y) = ((long)Round(from.X * parts), (long)Round(from.Y * parts));
            var (toX, toY) = ((long)(leg.Target.X * parts), (long)(leg.Target.Y * parts));
            var length = (long)Round(Math.Min(leg.Speed * unit / tickRate, MaxUnitsPerTick * unit));
            // At most a unit at a time, so that no wall is stepped over.
            for (var left = length; left > 0 && (x != toX || y != toY); left -= unit)
            {
                var part = Math.Min(left, unit);
                var distance = Math.Max(LengthRoundedUp(toX - x, toY - y), part);
                var (dx, dy) = ((toX - x) * part / distance, (toY - y) * part / distance);
                x = Slide(x, dx, unit, walls.Blocks((x + dx) / (double)unit, y / (double)unit));
                y = Slide(y, dy, unit, walls.Blocks(x / (double)unit, (y + dy) / (double)unit));
            }
            return new Position(x / parts, y / parts);
        }

        private static long LengthRoundedUp(long dx, long dy)
        {
            var root = (long)Math.Sqrt((double)dx * dx + (double)dy * dy);
            return root * root < dx * dx + dy * dy ? root + 1 : root;
        }

        /// <summary>Along one axis: the whole step, or as much of it as stays in the cell.</summary>
        private static long Slide(long at, long step, long unit, bool isBlocked)
        {
            if (!isBlocked) return at + step;
            var first = (long)Math.Floor(at / (double)unit) * unit;
            return Math.Min(Math.Max(at + step, first), first + unit - 1);
        }
    }
}
