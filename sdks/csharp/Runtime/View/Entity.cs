using System;

namespace Truetick
{
    /// <summary>Something that the player sees. It is one object, changed in place, while it stays in view.</summary>
    public sealed partial class Entity
    {
        internal Entity(string id) => Id = id;

        public string Id { get; }
        /// <summary>As of the last snapshot. To draw it, use <see cref="Game.PositionOf"/>.</summary>
        public Position Position => At.ToUnits();
        /// <summary>In whole degrees: 0 along +x, and 90 along +y.</summary>
        public int Direction { get; internal set; }

        /// <summary>In hundredths, as are the next three.</summary>
        internal Position At;
        /// <summary>Where its order leads, in relay mode.</summary>
        internal Position? Target;
        internal int Speed;
        internal Stride Stride;
        /// <summary>Beyond <see cref="At"/>, in <see cref="Walk.FineParts"/>.</summary>
        internal Position Fraction;
        /// <summary>How far the last snapshot's `positions` moved it from where it was walked, in units.</summary>
        internal Position Correction;
        /// <summary>Whether the last snapshot gave its position.</summary>
        internal bool IsPlaced;
        internal bool IsChanged;
        /// <summary>Of the fields that the view hash covers, until one changes.</summary>
        internal ulong? FieldsHash;
        internal Trail? Trail;

        internal bool IsCharacter =>
            Id.StartsWith("player-", StringComparison.Ordinal) || Id.StartsWith("npc-", StringComparison.Ordinal);

        /// <summary>A full snapshot says everything anew.</summary>
        internal void Reset()
        {
            foreach (var number in FieldNumbers) SetField(number, JsonValue.Null);
            (Target, Fraction, Correction, FieldsHash) = (null, default, default, null);
        }

        private static JsonValue Parsed(JsonValue text) => text.IsNull ? text : JsonValue.Parse(text.AsString());
    }
}
