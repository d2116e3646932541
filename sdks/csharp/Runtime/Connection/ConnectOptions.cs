using System;
using System.Diagnostics;
using System.Threading.Tasks;

namespace Truetick
{
    public enum SyncMode
    {
        /// <summary>The server sends positions.</summary>
        Snapshot,
        /// <summary>The server sends orders, and the SDK does the walking. To a game both look the same.</summary>
        Relay,
    }

    public enum Verbosity
    {
        /// <summary>`ServerTruth` has only its tick, moves are no `Action` events, and quiet ticks may come late.</summary>
        Lean,
        Full,
    }

    public sealed class ConnectOptions
    {
        /// <summary>A new character's name: a guest's, or that of a JWT's player who comes for the first time.</summary>
        public string? Name { get; set; }
        /// <summary>An earlier <see cref="Game.Token"/> or an account's, to play the same character.</summary>
        public string? Token { get; set; }
        /// <summary>For tokens that soon expire, as JWTs do: asked before each connection, in place of the token.</summary>
        public Func<Task<string?>>? GetToken { get; set; }
        public SyncMode Sync { get; set; }
        public Verbosity Verbosity { get; set; }
        /// <summary>Before reconnecting. Each further delay is 1.6 times as long, less a random part of up to half.</summary>
        public double FirstDelayMs { get; set; } = 250;
        public double MaxDelayMs { get; set; } = 5000;
        /// <summary>0 never reconnects.</summary>
        public double GiveUpAfterMs { get; set; } = 600_000;
        /// <summary>A connection that brings nothing for this long is taken for dead.</summary>
        public double SilenceMs { get; set; } = 10_000;
        /// <summary>Without one, the platform's.</summary>
        public ITransport? Transport { get; set; }
        /// <summary>Milliseconds that never run back. A test may give its own.</summary>
        public Func<double> Clock { get; set; } = () => Stopwatch.GetTimestamp() * 1000.0 / Stopwatch.Frequency;
    }
}
