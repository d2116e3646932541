using System;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Truetick
{
    /// <summary>All that the SDK needs of the network. It is called only from the game's own thread.</summary>
    public interface ITransport
    {
        /// <summary>Returns at once. A failure shows in the socket's <see cref="ISocket.Closed"/>.</summary>
        ISocket Open(Uri url, IReadOnlyList<string> protocols);

        /// <summary>A POST if there is a `json` body, and otherwise a GET. It fails if no answer comes in a minute.</summary>
        Task<(int Status, string Body)> Fetch(Uri url, string? json, string? bearerToken);
    }

    /// <summary>One WebSocket connection, of binary messages. No member blocks or throws.</summary>
    public interface ISocket : IDisposable
    {
        bool IsOpen { get; }

        /// <summary>Set when the connection has ended, and no more messages will be queued. 1006 if it just broke.</summary>
        (int Code, string Reason)? Closed { get; }

        /// <summary>Queues one message.</summary>
        void Send(byte[] message);

        /// <summary>The next whole message. Its bytes need to last only until the next call.</summary>
        bool TryReceive(out ArraySegment<byte> message);
    }
}
