using System.Collections.Generic;

namespace Truetick
{
    /// <summary>What scripts have changed of the map, as far as the player sees it.</summary>
    internal sealed class Ground
    {
        /// <summary>Of the square that one `ground` entity describes.</summary>
        private const int Side = 8;
        private readonly Dictionary<int, Entity> squares = new();

        internal void Follow(View view)
        {
            foreach (var entity in view.Left)
            {
                if (entity.Kind == "ground") squares.Remove(KeyOf((int)entity.Position.X, (int)entity.Position.Y));
            }
            foreach (var entity in view.Entered)
            {
                if (entity.Kind == "ground") squares[KeyOf((int)entity.Position.X, (int)entity.Position.Y)] = entity;
            }
        }

        internal string? TileAt(int x, int y)
        {
            if (!squares.TryGetValue(KeyOf(x, y), out var square)) return null;
            foreach (var (tile, cells) in square.Tiles)
            {
                if (Holds(cells, x, y)) return tile;
            }
            return null;
        }

        /// <summary>Null where the map decides.</summary>
        internal bool? Blocks(int x, int y)
        {
            if (!squares.TryGetValue(KeyOf(x, y), out var square)) return null;
            return Holds(square.Opened, x, y) ? false : Holds(square.Blocked, x, y) ? true : null;
        }

        private static int KeyOf(int x, int y) => y / Side * 0x10000 + x / Side;

        private static bool Holds(IReadOnlyList<long> cells, int x, int y)
        {
            for (var index = 0; index < cells.Count; index++)
            {
                if (cells[index] == y % Side * Side + x % Side) return true;
            }
            return false;
        }
    }
}
