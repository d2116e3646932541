using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Text;

namespace Truetick.Tests
{
    /// <summary>Made-up packets: `player-0` stands at (100, 100), and the others walk along x from there, 0.5 a tick.</summary>
    internal static class Crowd
    {
        internal static readonly byte[] Quiet = { 128, 0, 0, 0, 0 };

        internal static byte[] Json(string json) => new byte[] { 0, 1 }.Concat(Block(Encoding.UTF8.GetBytes(json))).ToArray();

        internal static byte[] Full(int entities, int tickRate, char zone = 'z')
        {
            var details = Enumerable.Range(0, entities).SelectMany(it => new[] { 2, it, 1, 20_000, 20_000, 0, it == 0 ? 0 : 100, 0, 0, 0 }.SelectMany(Varint));
            var self = Block(Encoding.UTF8.GetBytes("{\"stats\":{\"moveSpeed\":5}}"));
            var sections = new byte[] { 6, 1, (byte)tickRate, 3 }.Concat(self);
            return new byte[] { 128 | 1 | 16 | 64 }.Concat(new byte[17]).Concat(new byte[] { 4, (byte)zone })
                .Concat(Block(details)).Concat(Block(sections)).ToArray();
        }

        internal static byte[] Error(string code, char id) =>
            Json($"{{\"type\":\"error\",\"payload\":{{\"code\":\"{code}\",\"clientIntentId\":\"{id}\"}}}}");

        internal static byte[] Success(char id) => new byte[] { 128 | 32, 0, 0, 0, 0, 4, 3, 8, 4, (byte)id };

        internal static byte[] Refusal(char id, byte cooldownTicks) =>
            new byte[] { 128 | 32, 0, 0, 0, 0, 6, 5, 1 | 2 | 8, 4, (byte)id, (20 << 2) | 1, cooldownTicks };

        /// <summary>
        /// Gives the time and the allocation of a snapshot in which 255 of 256 entities move and change
        /// their step, with a Changed handler and a PositionOf for each.
        /// </summary>
        internal static (double Ms, long Bytes) Measure(int snapshots)
        {
            using var fake = new FakeServer().Join(256);
            var moves = new byte[96];
            for (var bit = 1; bit < 1 + 255 * 3; bit += 3) moves[bit / 8] |= (byte)(1 << (bit % 8));
            var frame = new byte[] { 128 | 8, 0, 0, 0, 0 }.Concat(Block(moves)).ToArray();
            var changes = 0;
            fake.Game.Changed += it => changes += fake.Game.PositionOf(it).X > 0 ? 1 : 0;
            void Run()
            {
                for (var count = 0; count < snapshots; count++)
                {
                    fake.Socket.Inbox.Enqueue(frame);
                    fake.Game.Poll();
                }
            }
            Run();
            var watch = Stopwatch.StartNew();
            var before = GC.GetAllocatedBytesForCurrentThread();
            Run();
            var bytes = GC.GetAllocatedBytesForCurrentThread() - before;
            Check.Equal(2 * snapshots * 255, changes, "the count of changes");
            return (watch.Elapsed.TotalMilliseconds / snapshots, bytes);
        }

        internal static int Benchmark()
        {
            var runs = Enumerable.Range(0, 9).Select(_ => Measure(1000)).OrderBy(it => it.Ms).ToArray();
            Console.WriteLine($"256 entities, ms a snapshot: best {runs[0].Ms:F4}, median {runs[4].Ms:F4}, worst {runs[8].Ms:F4}");
            Console.WriteLine($"bytes allocated in 9,000 snapshots: {runs.Sum(it => it.Bytes)}");
            return 0;
        }

        private static IEnumerable<byte> Varint(int value)
        {
            for (; value >= 128; value >>= 7) yield return (byte)(value | 128);
            yield return (byte)value;
        }

        private static IEnumerable<byte> Block(IEnumerable<byte> bytes) => Varint(bytes.Count()).Concat(bytes);
    }
}
