using System;
using System.Threading.Tasks;

namespace Truetick
{
    /// <summary>A server's own accounts. Each session's token is for <see cref="ConnectOptions.Token"/>.</summary>
    public sealed class Accounts
    {
        private readonly Endpoint endpoint;

        public Accounts(string server, ITransport? transport = null) => endpoint = new Endpoint(server, transport);

        /// <summary>`name` is the character's. With a guest's <see cref="Game.Token"/>, the account keeps that character.</summary>
        public async Task<AccountSession> Register(string username, string password, string? name = null, string? guestToken = null) =>
            new(await Post("register", Credentials(username, password).With("name", name), guestToken));

        public async Task<AccountSession> LogIn(string username, string password) =>
            new(await Post("login", Credentials(username, password), null));

        /// <summary>Revokes every earlier token of the account, and ends its connection.</summary>
        public async Task<AccountSession> ChangePassword(string token, string password, string newPassword) =>
            new(await Post("password", JsonValue.NewObject().With("password", password).With("newPassword", newPassword), token));

        /// <summary>Revokes this token, and ends a connection that was made with it.</summary>
        public Task LogOut(string token) => Post("logout", JsonValue.NewObject(), token);

        private static JsonValue Credentials(string username, string password) =>
            JsonValue.NewObject().With("username", username).With("password", password);

        /// <summary>No ConfigureAwait: WebGL has no thread pool to continue on.</summary>
        private async Task<JsonValue> Post(string route, JsonValue body, string? token)
        {
            int status;
            JsonValue answer;
            try
            {
                var (code, text) = await endpoint.Fetch("/api/accounts/" + route, body, token);
                (status, answer) = (code, text.Length == 0 ? JsonValue.Null : JsonValue.Parse(text));
            }
            catch (Exception cause)
            {
                throw new AccountException("unavailable", "the server cannot be reached", cause);
            }
            if (status is >= 200 and < 300) return answer;
            var error = answer["error"];
            throw error.IsNull
                ? new AccountException("unavailable", $"the server answered {status}")
                : new AccountException(error["code"].AsString(), error["message"].AsString());
        }
    }

    public sealed class AccountSession
    {
        internal AccountSession(JsonValue json) => (Token, ExpiresAt, PlayerId, Name) =
            (json["token"].AsString(), json["expiresAt"].AsLong(), json["playerId"].AsString(), json["name"].AsString());

        public string Token { get; }
        /// <summary>Seconds since 1970.</summary>
        public long ExpiresAt { get; }
        public string PlayerId { get; }
        /// <summary>The character's.</summary>
        public string Name { get; }
    }

    /// <summary>The server refused, or did not answer. The message is fit to show to the player.</summary>
    public sealed class AccountException : Exception
    {
        internal AccountException(string code, string message, Exception? cause = null) : base(message, cause) => Code = code;

        /// <summary>Such as `wrong_password`, `username_taken`, `rate_limited`, `banned` or `unavailable`.</summary>
        public string Code { get; }
    }
}
