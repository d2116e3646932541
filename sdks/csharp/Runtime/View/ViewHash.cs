using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Truetick
{
    /// <summary>The summands of version 1 of `viewHash`.</summary>
    internal static class ViewHash
    {
        internal static string Format(ulong hash) => "0x" + hash.ToString("x16", CultureInfo.InvariantCulture);

        internal static ulong Of(Entity entity, bool withPosition)
        {
            var unplaced = Mix((entity.FieldsHash ??= OfFields(entity)) ^ (uint)entity.Direction);
            if (!withPosition) return unplaced;
            return Mix(unplaced ^ (((ulong)(uint)(int)entity.At.X << 32) | (uint)(int)entity.At.Y));
        }

        internal static ulong Of(Surroundings world) =>
            Mix(new Line().Add(world.Time).Add(world.Weather).Add(world.ChunkX).Add(world.ChunkY).Hash);

        internal static ulong Of(Own own)
        {
            var line = new Line().Add(own.Gold).Add(own.Experience);
            foreach (var it in own.Inventory) line.Add(it.Slot).Add(it.ItemId).Add(it.TemplateId).Add(it.Quantity);
            line.EndList();
            foreach (var (slot, worn) in ByKeyBytes(own.Equipment)) line.Add(slot).Add(worn.ItemId);
            line.EndList();
            foreach (var (id, tick) in ByKeyBytes(own.Cooldowns)) line.Add(id).Add(tick);
            line.EndList();
            foreach (var quest in own.Quests)
            {
                line.Add(quest.QuestId).Add(quest.Status);
                foreach (var objective in quest.Objectives) line.Add(objective.Current);
                line.EndList();
            }
            return Mix(line.EndList().Hash);
        }

        private static ulong OfFields(Entity it)
        {
            var line = new Line().Add(it.Id).Add(it.Kind).Add(it.Name).Add(it.TemplateId).Add(it.State);
            line.Add(it.Health).Add(it.MaxHealth).Add(it.Mana).Add(it.MaxMana).Add(it.Level).Add(it.Remaining);
            foreach (var (slot, item) in ByKeyBytes(it.Equipment)) line.Add(slot).Add(item);
            line.EndList();
            foreach (var effect in it.Effects) line.Add(effect);
            line.EndList();
            foreach (var item in it.Items) line.Add(item.Id).Add(item.Quantity);
            return line.EndList().Hash;
        }

        /// <summary>The order of UTF-16 units differs from that of bytes beyond U+FFFF.</summary>
        private static IEnumerable<KeyValuePair<string, T>> ByKeyBytes<T>(IReadOnlyDictionary<string, T> map) =>
            map.OrderBy(it => BitConverter.ToString(Encoding.UTF8.GetBytes(it.Key)), StringComparer.Ordinal);

        /// <summary>The finaliser of SplitMix64.</summary>
        private static ulong Mix(ulong value)
        {
            value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
            value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
            return value ^ (value >> 31);
        }

        /// <summary>FNV-1a of values, each followed by a bar.</summary>
        private sealed class Line
        {
            private const ulong Prime = 0x100000001b3;

            internal ulong Hash { get; private set; } = 0xcbf29ce484222325;

            internal Line Add(long? number) => Add(number?.ToString(CultureInfo.InvariantCulture));

            internal Line Add(string? text)
            {
                foreach (var each in Encoding.UTF8.GetBytes(text ?? "")) Hash = (Hash ^ each) * Prime;
                Hash = (Hash ^ '|') * Prime;
                return this;
            }

            internal Line EndList() => Add("");
        }
    }
}
