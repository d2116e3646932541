using System;

namespace Truetick
{
    internal static class CloseCode
    {
        internal const int Normal = 1000;
        internal const int ProtocolError = 1002;
        internal const int Abnormal = 1006;
        internal const int InternalError = 1011;
        internal const int BadToken = 4003;
        internal const int Kicked = 4004;

        internal static bool IsFinal(int code) => code is 1009 or 4001 or BadToken or Kicked or 4029;

        internal static string Meaning(int code) => code switch
        {
            Normal => "the connection was closed",
            Abnormal => "the server cannot be reached",
            1009 => "a message was too large",
            1012 => "the server is restarting",
            1013 => "the server is full or unavailable",
            4001 => "this player connected from somewhere else",
            BadToken => "the token is bad or has expired",
            Kicked => "this player was kicked or banned",
            4008 => "the connection was too slow",
            4029 => "too many messages were sent",
            _ => "the connection was lost",
        };
    }

    /// <summary>Why a connection could not be made, or has ended.</summary>
    public sealed class ConnectionException : Exception
    {
        internal ConnectionException(int code, string reason, Sanction? ban = null)
            : base(Describe(code, reason)) =>
            (Code, Reason, Ban) = (code, reason, ban);

        /// <summary>The WebSocket close code.</summary>
        public int Code { get; }
        /// <summary>The server's own words, or the transport's. It may be empty.</summary>
        public string Reason { get; }
        /// <summary>When the player is banned: why, and until when.</summary>
        public Sanction? Ban { get; }

        private static string Describe(int code, string reason)
        {
            var meaning = CloseCode.Meaning(code);
            return reason.Length == 0 || reason == meaning ? $"{meaning} ({code})" : $"{meaning} ({code}): {reason}";
        }
    }
}
