using System;
using System.Linq;
using System.Threading.Tasks;

namespace Truetick
{
    public enum ConnectionStatus
    {
        Connecting,
        /// <summary>It begins when the first state has arrived.</summary>
        Online,
        Reconnecting,
        /// <summary>This is final.</summary>
        Closed,
    }

    /// <summary>A WebSocket that comes back by itself.</summary>
    internal sealed class Link
    {
        private const double DelayGrowth = 1.6;
        private const int SilenceChecks = 5;
        private readonly Endpoint endpoint;
        private readonly ConnectOptions options;
        private readonly Func<Decoder> newDecoder;
        private readonly Action<ConnectionException?> statusChanged;
        private readonly string clientId = Guid.NewGuid().ToString("N");
        private readonly Random random = new();
        private ISocket? socket;
        private Decoder? decoder;
        private Task<string?>? freshToken;
        /// <summary>Null while there is an attempt or a connection.</summary>
        private double? retryAtMs = double.NegativeInfinity;
        /// <summary>Counting checks, not time, forgives a process that was itself suspended.</summary>
        private int silentChecks;
        private double checkedMs;
        private int failures;
        private bool wasTokenRefused;
        private double lostAtMs;

        internal Link(Endpoint endpoint, ConnectOptions options, Func<Decoder> newDecoder, Action<ConnectionException?> statusChanged) =>
            (this.endpoint, this.options, this.newDecoder, this.statusChanged, Token) =
            (endpoint, options, newDecoder, statusChanged, options.Token);

        internal ConnectionStatus Status { get; private set; }
        internal string? Token { get; private set; }
        internal long BytesReceived { get; private set; }

        internal void Poll(double nowMs)
        {
            if (Status == ConnectionStatus.Closed || nowMs < retryAtMs) return;
            if (retryAtMs != null)
            {
                (retryAtMs, silentChecks, checkedMs) = (null, 0, nowMs);
                if (options.GetToken is null) Dial(nowMs);
                else freshToken = AskForToken(options.GetToken);
            }
            if (freshToken is { IsCompleted: true } answer) TakeToken(answer, nowMs);
            Receive(nowMs);
            if (nowMs - checkedMs < options.SilenceMs / SilenceChecks) return;
            checkedMs = nowMs;
            if (++silentChecks > SilenceChecks) Drop(CloseCode.Abnormal, "", nowMs);
        }

        /// <summary>Only a connection that delivered state resets the delays: a full server accepts, then closes.</summary>
        internal void MarkOnline()
        {
            (failures, wasTokenRefused) = (0, false);
            SetStatus(ConnectionStatus.Online, null);
        }

        /// <summary>A damaged welcome must not cost the player a token that works.</summary>
        internal void KeepToken(string token)
        {
            if (token.Length > 0 && token.All(FitsSubprotocol)) Token = token;
        }

        /// <summary>False when there is no open socket.</summary>
        internal bool Send(byte[] message)
        {
            if (socket is not { IsOpen: true }) return false;
            socket.Send(message);
            return true;
        }

        internal void Close(ConnectionException? cause)
        {
            Release();
            SetStatus(ConnectionStatus.Closed, cause);
        }

        private static Task<string?> AskForToken(Func<Task<string?>> getToken)
        {
            try
            {
                return getToken() ?? Task.FromResult<string?>(null);
            }
            catch (Exception error)
            {
                return Task.FromException<string?>(error);
            }
        }

        private void TakeToken(Task<string?> answer, double nowMs)
        {
            freshToken = null;
            if (!answer.IsCompletedSuccessfully)
            {
                Drop(CloseCode.InternalError, $"no usable token came: {answer.Exception?.GetBaseException().Message}", nowMs);
                return;
            }
            Token = answer.Result;
            // A player who has signed out must not come back as a guest.
            if (string.IsNullOrEmpty(Token)) Drop(CloseCode.BadToken, "GetToken gave no token", nowMs);
            else Dial(nowMs);
        }

        private static bool FitsSubprotocol(char each) => each is > ' ' and <= '~' && !"()<>@,;:\\\"/[]?={}".Contains(each);

        private void Dial(double nowMs)
        {
            // The socket would refuse it, and that would pass for a server that cannot be reached.
            if (Token != null && !Token.All(FitsSubprotocol))
            {
                Drop(CloseCode.BadToken, "it has a character that no token has, such as a space", nowMs);
                return;
            }
            var sync = options.Sync == SyncMode.Relay ? "relay" : "snapshot";
            var verbosity = options.Verbosity == Verbosity.Full ? "full" : "lean";
            var name = Uri.EscapeDataString(options.Name ?? "");
            // Unlike a query, a subprotocol stays out of proxies' logs.
            var protocols = string.IsNullOrEmpty(Token) ? Array.Empty<string>() : new[] { "truetick", "token." + Token };
            decoder = newDecoder();
            socket = endpoint.Open($"/ws?v=2&codec=binary&client={clientId}&sync={sync}&verbosity={verbosity}&name={name}", protocols);
        }

        private void Receive(double nowMs)
        {
            // Read first, so that no message can arrive between the last look at the queue and the close.
            var closed = socket?.Closed;
            try
            {
                while (socket != null && socket.TryReceive(out var message))
                {
                    silentChecks = 0;
                    BytesReceived += message.Count;
                    decoder!.Decode(message);
                }
            }
            catch (FormatException error)
            {
                closed = (CloseCode.ProtocolError, error.Message);
            }
            if (closed is var (code, reason)) Drop(code, reason, nowMs);
        }

        private void Drop(int code, string reason, double nowMs)
        {
            if (retryAtMs != null) return;
            Release();
            // A token may have expired on its way, so a fresh one gets one more try.
            var mayRefresh = code == CloseCode.BadToken && options.GetToken != null && !wasTokenRefused;
            wasTokenRefused = code == CloseCode.BadToken;
            if (Status == ConnectionStatus.Online) lostAtMs = nowMs;
            var isFinal = Status == ConnectionStatus.Connecting
                || (CloseCode.IsFinal(code) && !mayRefresh)
                || nowMs - lostAtMs >= options.GiveUpAfterMs;
            var delayMs = Math.Min(options.FirstDelayMs * Math.Pow(DelayGrowth, failures++), options.MaxDelayMs);
            retryAtMs = nowMs + delayMs * (1 - random.NextDouble() / 2);
            SetStatus(isFinal ? ConnectionStatus.Closed : ConnectionStatus.Reconnecting, new ConnectionException(code, reason));
        }

        private void Release()
        {
            socket?.Dispose();
            (socket, freshToken) = (null, null);
        }

        private void SetStatus(ConnectionStatus status, ConnectionException? cause)
        {
            if (status == Status || Status == ConnectionStatus.Closed) return;
            Status = status;
            statusChanged(cause);
        }
    }
}
