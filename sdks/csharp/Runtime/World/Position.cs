using System;

namespace Truetick
{
    /// <summary>A place or a heading, in tiles. Y grows down the map.</summary>
    public readonly struct Position : IEquatable<Position>
    {
        public Position(double x, double y) => (X, Y) = (x, y);

        public double X { get; }
        public double Y { get; }
        public double Length => Math.Sqrt(X * X + Y * Y);

        public static Position operator +(Position a, Position b) => new(a.X + b.X, a.Y + b.Y);
        public static Position operator -(Position a, Position b) => new(a.X - b.X, a.Y - b.Y);
        public static Position operator *(Position a, double by) => new(a.X * by, a.Y * by);
        public static bool operator ==(Position a, Position b) => a.X == b.X && a.Y == b.Y;
        public static bool operator !=(Position a, Position b) => !(a == b);

        public double DistanceTo(Position other) => (other - this).Length;
        public bool Equals(Position other) => this == other;
        public override bool Equals(object? obj) => obj is Position other && this == other;
        public override int GetHashCode() => HashCode.Combine(X, Y);
        public override string ToString() => FormattableString.Invariant($"({X}, {Y})");

        internal static Position Read(JsonValue json) => new(json["x"].AsDouble(), json["y"].AsDouble());

        internal Position ToHundredths() => new(Walk.Round(X * Walk.Unit), Walk.Round(Y * Walk.Unit));

        internal Position ToUnits() => new(X / Walk.Unit, Y / Walk.Unit);

        internal Position Lerp(Position to, double share) => this + (to - this) * share;

        /// <summary>So many units along the line from here through another place.</summary>
        internal Position Toward(Position through, double units) =>
            this == through ? this : Lerp(through, units / DistanceTo(through));
    }
}
