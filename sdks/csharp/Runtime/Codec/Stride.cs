namespace Truetick
{
    /// <summary>By how much an entity moves in every tick, in hundredths, and how that changes.</summary>
    internal struct Stride
    {
        internal Position Step;
        /// <summary>By how much each axis of the step would next change.</summary>
        internal Position Sway;
        internal int Pace;

        internal void SetStep(Position step)
        {
            Sway = new Position(Back(Step.X, step.X, Sway.X), Back(Step.Y, step.Y, Sway.Y));
            Step = step;
        }

        internal readonly Position ReadStep(int op, int direction, ref Reader bits)
        {
            switch (op)
            {
                case Wire.Op.SwayX: return Step + new Position(Sway.X, 0);
                case Wire.Op.SwayY: return Step + new Position(0, Sway.Y);
                case Wire.Op.SwayBoth: return Step + Sway;
                case Wire.Op.Stop: return default;
                case Wire.Op.Step: return bits.BitPair(Wire.Width.Step);
                case Wire.Op.Nudge:
                    var times = bits.BitPair(Wire.Width.Nudge);
                    return Step - new Position(times.X * Sway.X, times.Y * Sway.Y);
                default:
                    var length = op == Wire.Op.Turn ? Pace : bits.Bits(Wire.Width.Length);
                    return new Position(Part(length, direction + 90, bits.Bits(1)), Part(length, direction, bits.Bits(1)));
            }
        }

        private static double Back(double was, double now, double sway) => was == now ? sway : was > now ? 1 : -1;

        /// <summary>By Bhaskara's sine, which is the same in every language.</summary>
        private static long Part(long length, int degrees, int less)
        {
            var arc = degrees % 180 * (180 - degrees % 180);
            var part = (length * 8 * arc / (40_500 - arc) + 1) / 2 - less;
            return degrees % 360 < 180 ? part : -part;
        }
    }
}
