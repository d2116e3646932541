using System;
using System.Collections.Generic;
using System.Linq;

namespace Truetick
{
    /// <summary>
    /// Any JSON. Reading never throws: what is absent is <see cref="Null"/>, and a value of another
    /// type reads as false, 0 or empty.
    /// </summary>
    public sealed class JsonValue
    {
        public static readonly JsonValue Null = new(null);
        private static readonly Dictionary<string, JsonValue> NoMembers = new();

        internal JsonValue(object? value) => Value = value;

        /// <summary>Null, bool, long, double, string, a list or a dictionary.</summary>
        internal object? Value { get; }

        public bool IsNull => Value is null;

        public IReadOnlyList<JsonValue> Items => Value as IReadOnlyList<JsonValue> ?? Array.Empty<JsonValue>();

        public IReadOnlyDictionary<string, JsonValue> Members => Value as Dictionary<string, JsonValue> ?? NoMembers;

        public JsonValue this[string key] => Members.TryGetValue(key, out var member) ? member : Null;

        public JsonValue this[int index] => index >= 0 && index < Items.Count ? Items[index] : Null;

        /// <exception cref="FormatException">It is not JSON.</exception>
        public static JsonValue Parse(string text) => JsonParser.Parse(text);

        public bool AsBool() => Value is true;

        public long AsLong() => Value is long whole ? whole : (long)AsDouble();

        public double AsDouble() => Value switch { long whole => whole, double real => real, _ => 0 };

        public string AsString() => Value as string ?? "";

        /// <summary>As JSON.</summary>
        public override string ToString() => JsonWriter.Write(this);

        internal static JsonValue NewObject() => new(new Dictionary<string, JsonValue>());

        internal static JsonValue NewArray(IEnumerable<JsonValue> items) => new(new List<JsonValue>(items));

        /// <summary>Edits this object. Null removes the member.</summary>
        internal JsonValue With(string key, JsonValue? value)
        {
            var members = (Dictionary<string, JsonValue>)Value!;
            if (value is null || value.IsNull) members.Remove(key);
            else members[key] = value;
            return this;
        }

        internal JsonValue With(string key, string? value) => With(key, new JsonValue(value));

        internal JsonValue With(string key, long? value) => With(key, new JsonValue(value));

        internal JsonValue With(string key, double? value) => With(key, new JsonValue(value));

        internal JsonValue With(string key, bool? value) => With(key, new JsonValue(value));

        internal JsonValue With(string key, Position? at) =>
            With(key, at is { } it ? NewObject().With("x", it.X).With("y", it.Y) : null);

        /// <summary>A new object, with the members of both.</summary>
        internal JsonValue Merged(JsonValue patch)
        {
            var merged = NewObject();
            foreach (var (key, value) in Members) merged.With(key, value);
            foreach (var (key, value) in patch.Members) merged.With(key, value);
            return merged;
        }

        internal IReadOnlyList<T> ToList<T>(Func<JsonValue, T> read) =>
            Items.Count == 0 ? Array.Empty<T>() : Items.Select(read).ToArray();

        internal IReadOnlyDictionary<string, T> ToMap<T>(Func<JsonValue, T> read) =>
            Members.ToDictionary(it => it.Key, it => read(it.Value));
    }
}
