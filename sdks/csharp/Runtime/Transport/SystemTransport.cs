#if !UNITY_WEBGL || UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.Net.Http;
using System.Text;
using System.Threading.Tasks;

namespace Truetick
{
    /// <summary>The default everywhere but in a WebGL build: .NET's own WebSocket and HTTP clients.</summary>
    public sealed class SystemTransport : ITransport
    {
        private static readonly HttpClient Http = new() { Timeout = TimeSpan.FromMinutes(1) };

        public ISocket Open(Uri url, IReadOnlyList<string> protocols) => new SystemSocket(url, protocols);

        public async Task<(int Status, string Body)> Fetch(Uri url, string? json, string? bearerToken)
        {
            using var request = new HttpRequestMessage(json is null ? HttpMethod.Get : HttpMethod.Post, url);
            request.Headers.Add("Cache-Control", "no-cache");
            if (json != null) request.Content = new StringContent(json, Encoding.UTF8, "application/json");
            if (bearerToken != null) request.Headers.Add("Authorization", "Bearer " + bearerToken);
            using var response = await Http.SendAsync(request).ConfigureAwait(false);
            return ((int)response.StatusCode, await response.Content.ReadAsStringAsync().ConfigureAwait(false));
        }
    }
}
#endif
