using System;
using System.Collections.Generic;

namespace Truetick
{
    /// <summary>A zone's map, from `/api/maps`.</summary>
    public sealed class ZoneMap
    {
        internal ZoneMap(string zoneId, JsonValue json)
        {
            (ZoneId, Json, Walls) = (zoneId, json, new Walls(json));
            Layers = json["layers"].ToList(it => new TileLayer(it));
        }

        public string ZoneId { get; }
        public int Width => Walls.Width;
        public int Height => Walls.Height;
        /// <summary>Without what scripts have built: for that, see <see cref="Game.Walls"/>.</summary>
        public Walls Walls { get; }
        /// <summary>Bottom first.</summary>
        public IReadOnlyList<TileLayer> Layers { get; }
        /// <summary>The whole answer, with `tilesets`, `regions` and `extraLayers`.</summary>
        public JsonValue Json { get; }
    }

    public sealed class TileLayer
    {
        internal TileLayer(JsonValue json)
        {
            (Name, Opacity, Above) = (json["name"].AsString(), json["opacity"].AsDouble(), json["above"].AsBool());
            var bytes = Convert.FromBase64String(json["data"].AsString());
            var tiles = new uint[bytes.Length / 4];
            // Every platform that Unity builds for is little-endian, as the tile ids are.
            Buffer.BlockCopy(bytes, 0, tiles, 0, tiles.Length * 4);
            Tiles = tiles;
        }

        public string Name { get; }
        public double Opacity { get; }
        /// <summary>Whether it is drawn over characters.</summary>
        public bool Above { get; }
        /// <summary>Tiled's tile ids, flip bits included, row by row.</summary>
        public IReadOnlyList<uint> Tiles { get; }
    }
}
