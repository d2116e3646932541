using System;
using System.Collections.Generic;

namespace Truetick
{
    /// <summary>
    /// Estimates that err late: they count from when a snapshot arrived, which is after its tick, and
    /// never run more than one tick past the last snapshot.
    /// </summary>
    internal sealed class Cooldowns
    {
        private readonly Dictionary<string, long> refusedUntilTicks = new();
        /// <summary>By intent id, the cooldown that an unanswered intent would start.</summary>
        private readonly Dictionary<string, (string Id, double Ms)> expected = new();
        private IReadOnlyDictionary<string, long> readyTicks = JsonValue.Null.ToMap(it => it.AsLong());
        private long tick;
        private int tickRate = Walk.UsualTickRate;
        private double tickArrivedMs;

        internal void Expect(string intentId, string id, double ms) => expected[intentId] = (id, ms);

        internal void Settle(string intentId, Outcome outcome)
        {
            if (expected.Remove(intentId, out var it) && outcome is { ServerTruth: { } truth, CooldownRemainingTicks: { } left })
            {
                refusedUntilTicks[it.Id] = truth.TickId + left;
            }
        }

        /// <summary>A portal's first snapshot may carry refusals that count in the old zone's ticks.</summary>
        internal void ForgetRefusals() => refusedUntilTicks.Clear();

        internal void Sync(View view, double nowMs)
        {
            // Ticks belong to a zone, so after a jump the old ones may mean nothing.
            if (view.TickId != tick + 1 || view.TickRate != tickRate) ForgetRefusals();
            (readyTicks, tick, tickRate, tickArrivedMs) = (view.Self.Cooldowns, view.TickId, view.TickRate, nowMs);
        }

        /// <summary>`leadMs` is how much sooner an intent may be sent, since it and the news both take time.</summary>
        internal double RemainingMs(string id, double nowMs, double leadMs)
        {
            readyTicks.TryGetValue(id, out var readyTick);
            refusedUntilTicks.TryGetValue(id, out var refusedUntilTick);
            var tickMs = 1000.0 / tickRate;
            var knownMs = (Math.Max(readyTick, refusedUntilTick) - tick) * tickMs - Math.Clamp(nowMs - tickArrivedMs, 0, tickMs) - leadMs;
            if (knownMs > 0) return knownMs;
            foreach (var it in expected.Values)
            {
                if (it.Id == id) return it.Ms;
            }
            return 0;
        }
    }
}
