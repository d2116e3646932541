using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Truetick
{
    internal sealed class JsonParser
    {
        /// <summary>A stack overflow cannot be caught.</summary>
        private const int MaxDepth = 128;
        private readonly string text;
        private int at;

        private JsonParser(string text) => this.text = text;

        internal static JsonValue Parse(string text)
        {
            var parser = new JsonParser(text);
            var value = parser.ReadValue(0);
            parser.SkipSpace();
            return parser.at == text.Length ? value : throw parser.Bad();
        }

        private FormatException Bad() => new($"bad JSON at character {at}");

        private char Next() => at < text.Length ? text[at++] : throw Bad();

        private void SkipSpace()
        {
            while (at < text.Length && text[at] is ' ' or '\n' or '\r' or '\t') at++;
        }

        private bool Take(string word)
        {
            SkipSpace();
            if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0) return false;
            at += word.Length;
            return true;
        }

        private JsonValue ReadValue(int depth)
        {
            if (depth > MaxDepth) throw Bad();
            if (Take("\"")) return new JsonValue(ReadText());
            if (Take("{")) return ReadObject(depth);
            if (Take("[")) return ReadArray(depth);
            if (Take("true")) return new JsonValue(true);
            if (Take("false")) return new JsonValue(false);
            return Take("null") ? JsonValue.Null : ReadNumber();
        }

        private JsonValue ReadObject(int depth)
        {
            var members = new Dictionary<string, JsonValue>();
            while (!Take("}"))
            {
                if ((members.Count > 0 && !Take(",")) || !Take("\"")) throw Bad();
                var key = ReadText();
                members[key] = Take(":") ? ReadValue(depth + 1) : throw Bad();
            }
            return new JsonValue(members);
        }

        private JsonValue ReadArray(int depth)
        {
            var items = new List<JsonValue>();
            while (!Take("]"))
            {
                if (items.Count > 0 && !Take(",")) throw Bad();
                items.Add(ReadValue(depth + 1));
            }
            return new JsonValue(items);
        }

        private JsonValue ReadNumber()
        {
            var start = at;
            while (at < text.Length && text[at] is (>= '0' and <= '9') or '-' or '+' or '.' or 'e' or 'E') at++;
            var digits = text[start..at];
            var culture = CultureInfo.InvariantCulture;
            if (long.TryParse(digits, NumberStyles.Integer, culture, out var whole)) return new JsonValue(whole);
            return double.TryParse(digits, NumberStyles.Float, culture, out var real) ? new JsonValue(real) : throw Bad();
        }

        private string ReadText()
        {
            var read = new StringBuilder();
            for (var next = Next(); next != '"'; next = Next()) read.Append(next == '\\' ? ReadEscape() : next);
            return read.ToString();
        }

        private char ReadEscape()
        {
            var known = "\"\\/bfnrtu".IndexOf(Next());
            if (known < 0) throw Bad();
            if (known < 8) return "\"\\/\b\f\n\r\t"[known];
            var digits = new string(new[] { Next(), Next(), Next(), Next() });
            return (char)ushort.Parse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture);
        }
    }
}
