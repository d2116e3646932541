using System;

namespace Truetick
{
    /// <summary>Which cells of a map cannot be walked on or seen through.</summary>
    public sealed class Walls
    {
        /// <summary>One for each cell, row by row, lowest first.</summary>
        private readonly byte[] bits;
        private readonly Ground? ground;

        internal Walls(JsonValue map)
        {
            (Width, Height) = ((int)map["width"].AsLong(), (int)map["height"].AsLong());
            bits = Convert.FromBase64String(map["walls"].AsString());
        }

        internal Walls(Walls ofMap, Ground ground) =>
            (Width, Height, bits, this.ground) = (ofMap.Width, ofMap.Height, ofMap.bits, ground);

        public int Width { get; }
        public int Height { get; }

        /// <summary>Whether the cell that holds this position is a wall. Everything off the map is.</summary>
        public bool Blocks(double x, double y)
        {
            if (!(x >= 0 && y >= 0 && x < Width && y < Height)) return true;
            var index = (long)y * Width + (long)x;
            return ground?.Blocks((int)x, (int)y)
                ?? (index >> 3 < bits.Length && ((bits[index >> 3] >> (int)(index & 7)) & 1) == 1);
        }

        /// <summary>The server's line of sight: no cell on the straight line is a wall.</summary>
        public bool IsClear(Position from, Position to)
        {
            var (start, end) = (from.ToHundredths(), to.ToHundredths());
            var way = end - start;
            if (!double.IsFinite(way.Length)) return false;
            var (x, y) = (Math.Floor(start.X / Walk.Unit), Math.Floor(start.Y / Walk.Unit));
            var (stepX, stepY) = (Math.Sign(way.X), Math.Sign(way.Y));
            while (!Blocks(x, y))
            {
                if (x == Math.Floor(end.X / Walk.Unit) && y == Math.Floor(end.Y / Walk.Unit)) return true;
                var lead = ToEdge(start.X, x, way.X) * Math.Abs(way.Y) - ToEdge(start.Y, y, way.Y) * Math.Abs(way.X);
                if (lead == 0 && (Blocks(x + stepX, y) || Blocks(x, y + stepY))) return false;
                if (lead <= 0) x += stepX;
                if (lead >= 0) y += stepY;
            }
            return false;
        }

        /// <summary>How far a dash or a projectile gets, to within a hundredth.</summary>
        public Position FurthestClear(Position from, Position to)
        {
            if (IsClear(from, to)) return to;
            var (clear, blocked) = (from, to);
            for (var halved = 0; halved < 64 && clear.DistanceTo(blocked) > 0.5 / Walk.Unit; halved++)
            {
                var middle = clear.Lerp(blocked, 0.5);
                if (IsClear(from, middle)) clear = middle;
                else blocked = middle;
            }
            return clear;
        }

        /// <summary>Doubled, and measured from the middle of a hundredth, so that both ways agree.</summary>
        private static double ToEdge(double at, double cell, double ahead) =>
            Math.Abs(2 * (cell + (ahead > 0 ? 1 : 0)) * Walk.Unit - (2 * at + 1));
    }
}
