using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Truetick
{
    /// <summary>The binary codec's values. Whatever is wrong with the bytes is a FormatException.</summary>
    internal struct Reader
    {
        private readonly byte[] bytes;
        private readonly int end;
        private int at;
        private int bit;

        internal Reader(byte[] bytes, int start, int count) => (this.bytes, at, end, bit) = (bytes, start, start + count, 0);

        internal readonly bool HasMore => at < end;

        internal static FormatException Malformed(string cause) => new($"bad binary message: {cause}");

        internal byte Byte() => at < end ? bytes[at++] : throw Malformed("it ends too soon");

        internal long Varint()
        {
            long value = 0;
            for (var shift = 0; shift < 63; shift += 7)
            {
                var next = Byte();
                value |= (long)(next & 0x7f) << shift;
                if (next < 0x80) return value;
            }
            throw Malformed("a number is too large");
        }

        internal int Signed()
        {
            var zigzag = (uint)Varint();
            return (int)(zigzag >> 1) ^ -(int)(zigzag & 1);
        }

        /// <summary>In hundredths.</summary>
        internal Position Point() => new(Signed(), Signed());

        internal ulong Hash(int count = 8)
        {
            ulong hash = 0;
            for (var index = 0; index < count; index++) hash |= (ulong)Byte() << (8 * index);
            return hash;
        }

        internal Reader Block() => Take(Varint());

        /// <summary>For bytes that outlive their message, whose buffer the transport may use again.</summary>
        internal readonly Reader Copy() => new(bytes.AsSpan(at, end - at).ToArray(), 0, end - at);

        internal string Text()
        {
            var header = Varint();
            var rest = header >> 2;
            return (header & 3) switch
            {
                Wire.TextForm.Literal => Take(rest).Utf8(),
                Wire.TextForm.Word when rest < Wire.Words.Length => Wire.Words[rest],
                Wire.TextForm.Numbered when rest < Wire.Prefixes.Length =>
                    Wire.Prefixes[rest] + Varint().ToString(CultureInfo.InvariantCulture),
                _ => throw Malformed("an unknown text"),
            };
        }

        internal readonly JsonValue Json() => JsonValue.Parse(Utf8());

        /// <summary>A numbered field has a value, a block, or neither if it is deleted.</summary>
        internal (long Number, JsonValue Value, Reader? Block) Field()
        {
            var header = Varint();
            return (header & 3) switch
            {
                Wire.FieldForm.Deleted => (header >> 2, JsonValue.Null, null),
                Wire.FieldForm.Number => (header >> 2, NumberJson(), null),
                Wire.FieldForm.Text => (header >> 2, TextJson(), null),
                _ => (header >> 2, JsonValue.Null, (Reader?)Block()),
            };
        }

        /// <summary>From the lowest bit up. Past the end, it reads zeros.</summary>
        internal int Bits(int width)
        {
            var value = 0;
            for (var place = 0; place < width && at < end; place++)
            {
                value |= ((bytes[at] >> bit) & 1) << place;
                bit = (bit + 1) & 7;
                if (bit == 0) at++;
            }
            return value;
        }

        /// <summary>Two numbers in two's complement.</summary>
        internal Position BitPair(int width) =>
            new(Bits(width) << (32 - width) >> (32 - width), Bits(width) << (32 - width) >> (32 - width));

        // The forms of events' values.
        internal JsonValue TextJson() => new(Text());
        internal JsonValue MaybeTextJson() => Text() is { Length: > 0 } text ? new(text) : JsonValue.Null;
        internal JsonValue NumberJson() => new(Varint());
        internal JsonValue FlagJson() => new(Byte() != 0);
        internal Position PositionJson() => Point().ToUnits();

        internal JsonValue ItemsJson()
        {
            var items = new List<JsonValue>();
            for (var left = Varint(); left > 0; left--)
            {
                items.Add(JsonValue.NewObject().With("id", Text()).With("quantity", Varint()));
            }
            return new JsonValue(items);
        }

        private readonly string Utf8() => HasMore ? Encoding.UTF8.GetString(bytes, at, end - at) : "";

        private Reader Take(long count)
        {
            if (count > end - at) throw Malformed("it ends too soon");
            at += (int)count;
            return new Reader(bytes, at - (int)count, (int)count);
        }
    }
}
