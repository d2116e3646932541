using System;

namespace Truetick.Tests
{
    internal static class JsonTests
    {
        public static void JsonSurvivesARoundTrip()
        {
            const string Text = "{\"a\":[1,-2.5,true,null,9007199254740993],\"b\":\"\\\"\\\\\\u000a🧱\"}";
            Check.Equal(Text, JsonValue.Parse(Text).ToString(), "the text");
            Check.Equal("\n/é", JsonValue.Parse(" \"\\n\\/\\u00e9\" ").AsString(), "the escapes");
            Check.That(JsonValue.Parse(Text)["c"][3]["d"].IsNull, "what is absent is null");
        }

        public static void BadJsonIsAFormatException()
        {
            foreach (var text in new[] { "", "{", "[1,]", "{\"a\" 1}", "\"\\x\"", "\"\\u12zz\"", "1 2", "tru", new string('[', 100_000) })
            {
                Check.Throws<FormatException>(() => JsonValue.Parse(text));
            }
        }
    }
}
