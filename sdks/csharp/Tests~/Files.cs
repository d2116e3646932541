using System;
using System.IO;
using System.IO.Compression;

namespace Truetick.Tests
{
    internal static class Files
    {
        internal static string Root { get; set; } = "";

        internal static string[] Cases => Directory.GetFiles(Path.Combine(Root, "sdks/conformance"), "*.json.gz");

        internal static JsonValue Vectors(string name) =>
            JsonValue.Parse(File.ReadAllText(Path.Combine(Root, "crates/protocol/vectors", name)));

        internal static JsonValue Case(string path)
        {
            using var text = new StreamReader(new GZipStream(File.OpenRead(path), CompressionMode.Decompress));
            return JsonValue.Parse(text.ReadToEnd());
        }

        internal static byte[] Bytes(JsonValue frame) => Convert.FromBase64String(frame["bytes"].AsString());
    }
}
