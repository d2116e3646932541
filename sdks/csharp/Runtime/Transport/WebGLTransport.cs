#if UNITY_WEBGL && !UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading.Tasks;

namespace Truetick
{
    /// <summary>The default in a WebGL build: the browser's WebSocket and fetch, through Truetick.jslib.</summary>
    public sealed class WebGLTransport : ITransport
    {
        private static readonly Dictionary<int, TaskCompletionSource<(int, string)>> Fetches = new();
        private static readonly FetchCallback OnFetched = Fetched;
        private static int fetchCount;

        private delegate void FetchCallback(int id, int status, IntPtr body, int length);

        public ISocket Open(Uri url, IReadOnlyList<string> protocols) =>
            new Socket(TruetickOpen(url.AbsoluteUri, string.Join(",", protocols)));

        public Task<(int Status, string Body)> Fetch(Uri url, string? json, string? bearerToken)
        {
            var answer = Fetches[++fetchCount] = new();
            TruetickFetch(fetchCount, url.AbsoluteUri, json ?? "", bearerToken ?? "", OnFetched);
            return answer.Task;
        }

        [MonoPInvokeCallback(typeof(FetchCallback))]
        private static void Fetched(int id, int status, IntPtr body, int length)
        {
            if (!Fetches.Remove(id, out var answer)) return;
            var bytes = new byte[length];
            Marshal.Copy(body, bytes, 0, length);
            var text = Encoding.UTF8.GetString(bytes);
            if (status == 0) answer.SetException(new IOException(text));
            else answer.SetResult((status, text));
        }

#pragma warning disable CA2101 // IL2CPP passes strings as UTF-8, which is what the plug-in reads.
        [DllImport("__Internal")] private static extern int TruetickOpen(string url, string protocols);
        [DllImport("__Internal")] private static extern void TruetickFetch(int id, string url, string json, string token, FetchCallback done);
#pragma warning restore CA2101
        [DllImport("__Internal")] private static extern int TruetickState(int socket);
        [DllImport("__Internal")] private static extern int TruetickReason(int socket, byte[] buffer, int capacity);
        [DllImport("__Internal")] private static extern int TruetickReceive(int socket, byte[] buffer, int capacity);
        [DllImport("__Internal")] private static extern void TruetickSend(int socket, byte[] message, int length);
        [DllImport("__Internal")] private static extern void TruetickClose(int socket);

        /// <summary>IL2CPP knows this attribute by its name, so no reference to the engine is needed.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => Type = type;

            public Type Type { get; }
        }

        private sealed class Socket : ISocket
        {
            private const int OpenState = 1;
            private readonly int id;
            private readonly byte[] buffer = new byte[64 << 10];

            internal Socket(int id) => this.id = id;

            public bool IsOpen => TruetickState(id) == OpenState;

            public (int Code, string Reason)? Closed => TruetickState(id) is > OpenState and var code
                ? (code, Encoding.UTF8.GetString(buffer, 0, TruetickReason(id, buffer, buffer.Length)))
                : null;

            public void Send(byte[] message) => TruetickSend(id, message, message.Length);

            public bool TryReceive(out ArraySegment<byte> message)
            {
                var length = TruetickReceive(id, buffer, buffer.Length);
                message = new ArraySegment<byte>(buffer, 0, Math.Max(length, 0));
                return length >= 0;
            }

            public void Dispose() => TruetickClose(id);
        }
    }
}
#endif
