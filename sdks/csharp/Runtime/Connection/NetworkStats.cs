using System;
using System.Collections.Generic;
using System.Linq;

namespace Truetick
{
    public sealed class NetworkStats
    {
        private const int KeptPings = 10;
        private readonly Queue<double> roundTripsMs = new();

        internal NetworkStats() { }

        /// <summary>The least of the last few, since each includes a wait for <see cref="Game.Poll"/>. Null at first.</summary>
        public double? RoundTripMs { get; private set; }
        public double BytesPerSecond { get; internal set; }
        /// <summary>How far the last snapshot moved the predicted player, in tiles.</summary>
        public double PredictionError { get; internal set; }
        public long HashesChecked { get; internal set; }
        public long Desyncs { get; internal set; }

        internal void CountRoundTrip(double ms)
        {
            if (roundTripsMs.Count == KeptPings) roundTripsMs.Dequeue();
            roundTripsMs.Enqueue(Math.Max(ms, 0));
            RoundTripMs = roundTripsMs.Min();
        }
    }
}
