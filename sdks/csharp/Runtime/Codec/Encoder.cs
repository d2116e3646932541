using System;
using System.Collections.Generic;
using System.Text;

namespace Truetick
{
    /// <summary>A client's messages in the binary codec.</summary>
    internal static class Encoder
    {
        private const int MaxMessageBytes = 16 << 10;

        /// <summary>The server would answer it by closing the connection for good.</summary>
        internal static bool IsTooLarge(byte[] message) => message.Length > MaxMessageBytes;

        internal static byte[] Message(string type, JsonValue payload, string? id = null, string? zoneId = null)
        {
            var json = JsonValue.NewObject().With("type", type).With("clientIntentId", id).With("zoneId", zoneId);
            return Encoding.UTF8.GetBytes((char)Wire.Client.Json + json.With("payload", payload).ToString());
        }

        internal static byte[] Intent(Intent intent)
        {
            var (data, zoneId) = (intent.Data, intent.ZoneId);
            if (intent.Action != "move")
            {
                var payload = JsonValue.NewObject().With("action", intent.Action).With("data", data);
                return Message("intent", payload, intent.Id, zoneId);
            }
            var direction = data["direction"];
            var flags = Wire.MoveFlag.Id | (direction.IsNull ? 0 : Wire.MoveFlag.Direction) | (zoneId is null ? 0 : Wire.MoveFlag.Zone);
            var bytes = new List<byte> { Wire.Client.Move, (byte)flags };
            AddText(bytes, intent.Id);
            var target = Position.Read(data["position"]).ToHundredths();
            AddSigned(bytes, (int)target.X);
            AddSigned(bytes, (int)target.Y);
            if (!direction.IsNull) AddVarint(bytes, (uint)((direction.AsLong() % 360 + 360) % 360));
            if (zoneId != null) AddText(bytes, zoneId);
            return bytes.ToArray();
        }

        private static void AddVarint(List<byte> bytes, uint value)
        {
            for (; value >= 0x80; value >>= 7) bytes.Add((byte)(value | 0x80));
            bytes.Add((byte)value);
        }

        private static void AddSigned(List<byte> bytes, int value) => AddVarint(bytes, (uint)((value << 1) ^ (value >> 31)));

        private static void AddText(List<byte> bytes, string text)
        {
            var encoded = Encoding.UTF8.GetBytes(text);
            AddVarint(bytes, (uint)encoded.Length << 2);
            bytes.AddRange(encoded);
        }
    }
}
