using System;
using System.Collections.Generic;
using System.Linq;

namespace Truetick
{
    /// <summary>What the server says that this player sees. It outlives connections, and has no clock.</summary>
    internal sealed class View
    {
        internal readonly Dictionary<string, Entity> Entities = new();
        // These three are kept until they have been announced, even if a broken snapshot comes between.
        internal readonly List<Entity> Entered = new();
        internal readonly List<Entity> Changed = new();
        internal readonly List<Entity> Left = new();
        internal long TickId;
        internal int TickRate = Walk.UsualTickRate;
        internal ulong StateHash;
        internal string ZoneId = "";
        internal string ContentHash = "";

        private JsonValue selfJson = JsonValue.Null;
        private ulong? selfHash;
        private ulong? worldHash;

        internal Own Self { get; private set; } = new(JsonValue.Null);
        internal Surroundings World { get; private set; } = new(JsonValue.Null);

        internal void SetSelf(JsonValue json, bool isWhole)
        {
            selfJson = isWhole ? json : selfJson.Merged(json);
            (Self, selfHash) = (new Own(selfJson), null);
        }

        internal void SetWorld(JsonValue json) => (World, worldHash) = (new Surroundings(json), null);

        /// <summary>One that a full snapshot names again stays the same object.</summary>
        internal Entity Enter(string id)
        {
            if (Entities.TryGetValue(id, out var entity))
            {
                entity.Reset();
                MarkChanged(entity);
                return entity;
            }
            Entities[id] = entity = new Entity(id);
            Entered.Add(entity);
            return entity;
        }

        internal void Remove(Entity entity)
        {
            if (Entities.Remove(entity.Id) && !Entered.Remove(entity)) Left.Add(entity);
            if (entity.IsChanged) Changed.Remove(entity);
        }

        internal void RemoveWhere(Func<Entity, bool> isGone)
        {
            foreach (var entity in Entities.Values.Where(isGone).ToArray()) Remove(entity);
        }

        internal void MarkChanged(Entity entity)
        {
            if (!entity.IsChanged) Changed.Add(entity);
            entity.IsChanged = true;
        }

        internal void ForgetChanges()
        {
            foreach (var entity in Changed) entity.IsChanged = false;
            Entered.Clear();
            Changed.Clear();
            Left.Clear();
        }

        /// <summary>In relay mode the server sends orders, and the client does the walking.</summary>
        internal void WalkOrders(Walls walls)
        {
            foreach (var entity in Entities.Values)
            {
                if (entity.IsPlaced || entity.Target is not { } target) continue;
                var leg = new Leg(target, entity.Speed / (double)Walk.Unit);
                var to = Walk.Stride(walls, entity.At + entity.Fraction * (1.0 / Walk.FineParts), leg, TickRate);
                var whole = new Position(Math.Floor(to.X), Math.Floor(to.Y));
                var rest = (to - whole) * Walk.FineParts;
                if (whole != entity.At) MarkChanged(entity);
                (entity.At, entity.Fraction) = (whole, new Position(Walk.Round(rest.X), Walk.Round(rest.Y)));
            }
        }

        internal ulong Hash(bool withPositions)
        {
            var sum = (selfHash ??= ViewHash.Of(Self)) + (worldHash ??= ViewHash.Of(World));
            foreach (var entity in Entities.Values) sum += ViewHash.Of(entity, withPositions);
            return sum;
        }
    }
}
