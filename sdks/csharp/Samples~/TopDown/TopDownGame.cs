using System.Collections.Generic;
using System.Threading.Tasks;
using UnityEngine;

namespace Truetick.Samples
{
    /// <summary>Joins a server, and turns keys and clicks into intents. Board does the drawing.</summary>
    public sealed class TopDownGame : MonoBehaviour
    {
        private const int KeptLines = 8;
        private readonly Queue<string> lines = new();
        private Game game;
        private Board board;
        private Position heading;
        private string draft = "";

        [SerializeField] private string server = "http://localhost:3000";
        [SerializeField] private string playerName = "Ada";

        private async void Start()
        {
            Application.runInBackground = true;
            game = new Game(server, new ConnectOptions { Name = playerName, Token = PlayerPrefs.GetString(server) });
            board = new Board(game);
            game.StatusChanged += (status, cause) => Log($"{status} {cause?.Message}");
            game.Events.Chat += chat => Log($"{chat.Name}: {chat.Message}");
            game.Events.Dialogue += dialogue => Log($"{dialogue.Name}: {dialogue.Text}");
            game.Events.ItemReceived += item => Log($"+{item.Quantity} {item.Id}");
            try
            {
                await game.Ready;
                PlayerPrefs.SetString(server, game.Token);
            }
            catch (ConnectionException error)
            {
                // The server no longer knows this guest, so the next run makes a new one.
                if (error.Code == 4003) PlayerPrefs.DeleteKey(server);
            }
        }

        private void Update()
        {
            game.Poll();
            if (!game.Ready.IsCompletedSuccessfully) return;
            var isTyping = GUIUtility.keyboardControl != 0;
            var pressed = isTyping ? default : new Position(Input.GetAxisRaw("Horizontal"), -Input.GetAxisRaw("Vertical"));
            if (pressed != heading) game.Steer(heading = pressed);
            if (Input.GetMouseButtonDown(1)) Use(board.UnderPointer);
            board.Draw();
        }

        private void OnGUI()
        {
            GUILayout.Label($"WASD walks. Right click attacks, talks or gathers. Health {game.Player.Health}, gold {game.Self.Gold}");
            foreach (var line in lines) GUILayout.Label(line);
            draft = GUILayout.TextField(draft);
            if (!GUILayout.Button("Say")) return;
            if (draft.Length > 0 && game.Chat(draft)) draft = "";
            GUIUtility.keyboardControl = 0;
        }

        private void OnDestroy() => game?.Dispose();

        private async void Use(Position place)
        {
            var outcome = await IntentAt(place);
            if (!outcome.Success) Log(outcome.Reason);
        }

        private Task<Outcome> IntentAt(Position place)
        {
            foreach (var entity in game.Entities.Values)
            {
                if (game.PositionOf(entity).DistanceTo(place) > 0.6) continue;
                switch (entity.Kind)
                {
                    case "monster" or "dummy": return game.Attack(entity.Id);
                    case "townsfolk": return game.Interact(entity.Id, InteractionType.Talk);
                    case "resource": return game.Interact(entity.Id, InteractionType.Gather);
                    case "loot": return game.Interact(entity.Id, InteractionType.Pickup);
                    case "object": return game.Interact(entity.Id, InteractionType.Use);
                }
            }
            return game.Move(place);
        }

        private void Log(string line)
        {
            lines.Enqueue(line);
            if (lines.Count > KeptLines) lines.Dequeue();
        }
    }
}
