#if !UNITY_WEBGL || UNITY_EDITOR
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Truetick
{
    /// <summary>Reads and writes on the thread pool, and meets the game's thread in queues.</summary>
    internal sealed class SystemSocket : ISocket
    {
        /// <summary>The server sends at most 16 KiB in one.</summary>
        private const int MaxMessageBytes = 64 << 10;
        /// <summary>A game that stops polling, as a paused one does, loses its connection at this backlog.</summary>
        private const int MaxQueuedMessages = 4096;
        private readonly ClientWebSocket socket = new();
        private readonly CancellationTokenSource ending = new();
        private readonly ConcurrentQueue<ArraySegment<byte>> received = new();
        private Task writing = Task.CompletedTask;
        private byte[]? lent;
        private volatile bool isOpen;
        private volatile Tuple<int, string>? closed;

        internal SystemSocket(Uri url, IReadOnlyList<string> protocols) => Task.Run(() => Run(url, protocols));

        public bool IsOpen => isOpen;

        public (int Code, string Reason)? Closed => closed is { } it ? (it.Item1, it.Item2) : null;

        public void Send(byte[] message) =>
            Write(() => socket.SendAsync(new ArraySegment<byte>(message), WebSocketMessageType.Binary, true, ending.Token));

        public bool TryReceive(out ArraySegment<byte> message)
        {
            if (lent != null) System.Buffers.ArrayPool<byte>.Shared.Return(lent);
            var hasOne = received.TryDequeue(out message);
            lent = message.Array;
            return hasOne;
        }

        public void Dispose()
        {
            Write(() => socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", ending.Token));
            // What is queued gets a moment to go out.
            ending.CancelAfter(isOpen ? 1000 : 0);
        }

        /// <summary>One write at a time. If one fails, the reader finds out why.</summary>
        private void Write(Func<Task> write) => writing = writing.ContinueWith(
            before =>
            {
                _ = before.Exception;
                return write();
            },
            TaskScheduler.Default).Unwrap();

        private async Task Run(Uri url, IReadOnlyList<string> protocols)
        {
            try
            {
                foreach (var protocol in protocols) socket.Options.AddSubProtocol(protocol);
                await socket.ConnectAsync(url, ending.Token).ConfigureAwait(false);
                isOpen = true;
                closed = await Read().ConfigureAwait(false);
            }
            catch (Exception error)
            {
                closed = Tuple.Create(CloseCode.Abnormal, error.GetBaseException().Message);
            }
            isOpen = false;
            socket.Dispose();
        }

        private async Task<Tuple<int, string>> Read()
        {
            var buffer = new byte[MaxMessageBytes];
            var count = 0;
            while (received.Count < MaxQueuedMessages)
            {
                var part = await socket.ReceiveAsync(buffer.AsMemory(count), ending.Token).ConfigureAwait(false);
                if (part.MessageType == WebSocketMessageType.Close)
                {
                    return Tuple.Create((int?)socket.CloseStatus ?? CloseCode.Abnormal, socket.CloseStatusDescription ?? "");
                }
                count += part.Count;
                if (count == buffer.Length) return Tuple.Create(CloseCode.ProtocolError, "a message was too large");
                if (!part.EndOfMessage) continue;
                var message = System.Buffers.ArrayPool<byte>.Shared.Rent(count);
                Array.Copy(buffer, message, count);
                received.Enqueue(new ArraySegment<byte>(message, 0, count));
                count = 0;
            }
            return Tuple.Create(CloseCode.Abnormal, "Poll was not called for too long");
        }
    }
}
#endif
