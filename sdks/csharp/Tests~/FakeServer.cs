using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading.Tasks;

namespace Truetick.Tests
{
    /// <summary>A game whose socket, HTTP answers and clock are the test's.</summary>
    internal sealed class FakeServer : ITransport, IDisposable
    {
        private const string Answer = "{\"contentHash\":\"0x0000000000000000\",\"width\":4000,\"height\":4000,\"walls\":\"\","
            + "\"skills\":{\"bolt\":{\"range\":6,\"cooldownSeconds\":2,\"projectile\":{\"speed\":10}}}}";

        internal FakeServer(SyncMode sync = SyncMode.Snapshot, Func<Task<string?>>? getToken = null)
        {
            Game = new Game("https://game.test", new ConnectOptions { Sync = sync, GetToken = getToken, Transport = this, Clock = () => NowMs });
            Game.Poll();
        }

        internal Game Game { get; }
        internal double NowMs { get; set; }
        /// <summary>Set it to hold HTTP answers back, until <see cref="AnswerFetches"/>.</summary>
        internal TaskCompletionSource<(int, string)>? HeldFetch { get; set; }
        internal List<FakeSocket> Sockets { get; } = new();
        internal FakeSocket Socket => Sockets[^1];

        public ISocket Open(Uri url, IReadOnlyList<string> protocols)
        {
            Sockets.Add(new FakeSocket(url, protocols));
            return Socket;
        }

        public Task<(int Status, string Body)> Fetch(Uri url, string? json, string? bearerToken) =>
            HeldFetch?.Task ?? Task.FromResult((200, Answer));

        public void Dispose() => Game.Dispose();

        internal void Push(params byte[][] frames)
        {
            foreach (var frame in frames) Socket.Inbox.Enqueue(frame);
            Game.Poll();
        }

        internal FakeServer Join(int entities = 2, int tickRate = 10)
        {
            Push(Crowd.Json("{\"type\":\"welcome\",\"payload\":{\"playerId\":\"player-0\",\"sessionToken\":\"t\"}}"), Crowd.Full(entities, tickRate));
            return this;
        }

        internal void AnswerFetches()
        {
            HeldFetch!.SetResult((200, Answer));
            Game.Poll();
        }

        internal void Wait(double ms)
        {
            NowMs += ms;
            Game.Poll();
        }

        internal void Reconnect(int code = 1006)
        {
            Socket.Closed = (code, "");
            Game.Poll();
            Wait(5000);
        }
    }

    internal sealed class FakeSocket : ISocket
    {
        internal FakeSocket(Uri url, IReadOnlyList<string> protocols) => (Url, Protocols) = (url, protocols);

        public bool IsOpen => Closed is null;
        public (int Code, string Reason)? Closed { get; set; }
        internal Uri Url { get; }
        internal IReadOnlyList<string> Protocols { get; }
        internal Queue<byte[]> Inbox { get; } = new();
        private List<string> Outbox { get; } = new();
        internal List<Position> Moves { get; } = new();

        public void Send(byte[] message)
        {
            Outbox.Add(Encoding.UTF8.GetString(message));
            if (message[0] != Wire.Client.Move) return;
            var move = new Reader(message, 2, message.Length - 2);
            move.Text();
            Moves.Add(new Position(move.Signed(), move.Signed()).ToUnits());
        }

        public bool TryReceive(out ArraySegment<byte> message)
        {
            message = Inbox.TryDequeue(out var next) ? next : default(ArraySegment<byte>);
            return next != null;
        }

        public void Dispose() => Closed ??= (1000, "");

        internal string[] Sent(string type) => Outbox.Where(it => it.Contains($"\"type\":\"{type}\"")).ToArray();
    }
}
