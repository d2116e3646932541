using System;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Truetick
{
    /// <summary>A server's addresses, and the transport that reaches them.</summary>
    internal sealed class Endpoint
    {
        private readonly Uri server;
        private readonly ITransport transport;

        internal Endpoint(string server, ITransport? transport)
        {
            if (!Uri.TryCreate(server, UriKind.Absolute, out var address) || address.Scheme is not ("http" or "https" or "ws" or "wss"))
            {
                throw new ArgumentException($"'{server}' is not an address such as http://localhost:3000", nameof(server));
            }
            this.server = address;
#if UNITY_WEBGL && !UNITY_EDITOR
            this.transport = transport ?? new WebGLTransport();
#else
            this.transport = transport ?? new SystemTransport();
#endif
        }

        internal ISocket Open(string path, IReadOnlyList<string> protocols) => transport.Open(Url("ws", path), protocols);

        internal Task<(int Status, string Body)> Fetch(string path, JsonValue? body = null, string? token = null) =>
            transport.Fetch(Url("http", path), body?.ToString(), token);

        private Uri Url(string scheme, string path) =>
            new($"{scheme}{(server.Scheme is "https" or "wss" ? "s" : "")}://{server.Authority}{path}");
    }
}
