using System.Collections.Generic;
using UnityEngine;

namespace Truetick.Samples
{
    /// <summary>Draws the map's walls, and a square for each entity and projectile. Put your own art in here.</summary>
    public sealed class Board
    {
        private readonly Game game;
        private readonly Camera camera = new GameObject("Camera").AddComponent<Camera>();
        private readonly SpriteRenderer floor = new GameObject("Map").AddComponent<SpriteRenderer>();
        private readonly Sprite square = Sprite.Create(Texture2D.whiteTexture, new Rect(0, 0, 4, 4), new Vector2(0.5f, 0.5f), 5);
        private readonly Dictionary<Entity, SpriteRenderer> figures = new();
        private readonly List<SpriteRenderer> shots = new();

        public Board(Game game)
        {
            this.game = game;
            camera.orthographic = true;
            camera.orthographicSize = 10;
            game.WorldLoaded += DrawMap;
            game.Entered += entity => figures[entity] = NewSquare(entity.Id, ColourOf(entity));
            game.Left += entity =>
            {
                if (figures.Remove(entity, out var figure)) Object.Destroy(figure.gameObject);
            };
        }

        public Position UnderPointer
        {
            get
            {
                var point = camera.ScreenToWorldPoint(Input.mousePosition);
                return new Position(point.x, -point.y);
            }
        }

        public void Draw()
        {
            camera.transform.position = InScene(game.PositionOf(game.Player), -10);
            foreach (var (entity, figure) in figures)
            {
                figure.transform.position = InScene(game.PositionOf(entity), -1);
                figure.enabled = entity.Kind != "ground" && entity.State != "dead";
            }
            var flying = game.Projectiles();
            while (shots.Count < flying.Count) shots.Add(NewSquare("Projectile", Color.white));
            for (var index = 0; index < shots.Count; index++)
            {
                shots[index].enabled = index < flying.Count;
                if (index < flying.Count) shots[index].transform.position = InScene(flying[index].Position, -2);
            }
        }

        /// <summary>The map's y grows downward, and Unity's upward.</summary>
        private static Vector3 InScene(Position at, float depth) => new((float)at.X, (float)-at.Y, depth);

        private static Color ColourOf(Entity entity) => entity.Kind switch
        {
            "player" => Color.cyan,
            "monster" => Color.red,
            "resource" => Color.green,
            "portal" => Color.magenta,
            _ => Color.yellow,
        };

        private SpriteRenderer NewSquare(string name, Color colour)
        {
            var figure = new GameObject(name).AddComponent<SpriteRenderer>();
            figure.sprite = square;
            figure.color = colour;
            return figure;
        }

        private void DrawMap()
        {
            var map = game.Map;
            var texture = new Texture2D(map.Width, map.Height) { filterMode = FilterMode.Point };
            for (var y = 0; y < map.Height; y++)
            {
                for (var x = 0; x < map.Width; x++)
                {
                    texture.SetPixel(x, map.Height - 1 - y, map.Walls.Blocks(x, y) ? Color.black : Color.gray);
                }
            }
            texture.Apply();
            if (floor.sprite != null)
            {
                Object.Destroy(floor.sprite.texture);
                Object.Destroy(floor.sprite);
            }
            floor.sprite = Sprite.Create(texture, new Rect(0, 0, map.Width, map.Height), new Vector2(0, 1), 1);
        }
    }
}
