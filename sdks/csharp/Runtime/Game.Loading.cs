using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Truetick
{
    // Keeps the content and the map those of the last snapshot.
    public sealed partial class Game
    {
        private (string ZoneId, Task<(int, string)> Content, Task<(int, string)> Map)? loading;
        private bool isLoaded;

        private static JsonValue Parsed(Task<(int, string)> fetch)
        {
            var (status, body) = fetch.GetAwaiter().GetResult();
            return status == 200 ? JsonValue.Parse(body) : throw new IOException($"the server answered {status}");
        }

        /// <summary>Each heartbeat asks again, since a fetch may fail, and a node may serve another patch.</summary>
        private void BeginLoading()
        {
            if (loading != null || (Map.ZoneId == ZoneId && Content.ContentHash == view.ContentHash)) return;
            loading = (ZoneId, endpoint.Fetch("/api/content"), endpoint.Fetch("/api/maps/" + Uri.EscapeDataString(ZoneId)));
        }

        private void FinishLoading()
        {
            if (loading is not var (zoneId, content, map) || !content.IsCompleted || !map.IsCompleted) return;
            loading = null;
            if (Status == ConnectionStatus.Closed) return;
            if (zoneId != ZoneId)
            {
                BeginLoading();
                return;
            }
            try
            {
                (Content, Map) = (new Content(Parsed(content)), new ZoneMap(zoneId, Parsed(map)));
            }
            catch (Exception error)
            {
                if (!isLoaded) link.Close(new ConnectionException(CloseCode.Abnormal, $"the world did not load: {error.Message}"));
                return;
            }
            motion.Content = Content;
            motion.Own.Walls = Walls = new Walls(Map.Walls, ground);
            Raise(WorldLoaded);
            if (isLoaded) return;
            isLoaded = true;
            // Those still in `Entered` are announced with the next snapshot.
            foreach (var entity in view.Entities.Values.Except(view.Entered)) Raise(Entered, entity);
            completions.Enqueue(() => ready.TrySetResult(true));
        }
    }
}
