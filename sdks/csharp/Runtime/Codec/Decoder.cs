using System;
using System.Collections.Generic;

namespace Truetick
{
    /// <summary>What a snapshot said besides the view. One object serves for all of a connection's.</summary>
    internal sealed class Snapshot
    {
        internal readonly List<Confirmation> Confirmations = new();
        internal bool IsFull;
        /// <summary>It came with a later one, so its time of arrival says nothing of the network.</summary>
        internal bool WasHeld;
        /// <summary>Null if it had no view hash.</summary>
        internal bool? HashMatches;
    }

    internal interface IReceiver
    {
        /// <summary>The map's own, by which relayed orders are walked. Null while the map loads.</summary>
        Walls? MapWalls { get; }

        /// <summary>The view has folded it already.</summary>
        void Receive(Snapshot snapshot);

        void Receive(JsonValue message);
    }

    /// <summary>Reads one connection's messages, at `v=2`. After a FormatException it is of no more use.</summary>
    internal sealed class Decoder
    {
        private const int MaxPacketBytes = 64 << 20;
        private readonly View view;
        private readonly IReceiver receiver;
        private readonly bool isRelay;
        private readonly List<byte> parts = new();
        private readonly Snapshot snapshot = new();
        private EntityList? list;

        internal Decoder(View view, IReceiver receiver, bool isRelay) =>
            (this.view, this.receiver, this.isRelay) = (view, receiver, isRelay);

        internal void Decode(ArraySegment<byte> frame)
        {
            if (frame.Count == 0) throw Reader.Malformed("it is empty");
            if (frame[0] < Wire.TickFlag.Tick)
            {
                if (parts.Count + frame.Count > MaxPacketBytes) throw Reader.Malformed("the packet is too large");
                parts.AddRange(frame.Slice(1));
                if (frame[0] != Wire.Part.Last) return;
                frame = parts.ToArray();
                parts.Clear();
            }
            var packet = new Reader(frame.Array!, frame.Offset, frame.Count);
            while (packet.HasMore)
            {
                var record = packet.Byte();
                if (record >= Wire.TickFlag.Tick) ReadSnapshot(record, ref packet);
                else if (Records.ReadMessage(record, packet.Block(), view.TickId) is { } message) receiver.Receive(message);
            }
        }

        private static bool HasSnapshot(Reader rest)
        {
            for (; rest.HasMore; rest.Block())
            {
                if (rest.Byte() >= Wire.TickFlag.Tick) return true;
            }
            return false;
        }

        private static Reader BlockIf(int flag, ref Reader from) => flag != 0 ? from.Block() : default;

        private void ReadSnapshot(int flags, ref Reader from)
        {
            var hashBytes = (flags & Wire.TickFlag.WholeHashes) != 0 ? 8 : 4;
            var stateHash = from.Hash(hashBytes);
            var (previousTick, contentHash, zoneId) = (view.TickId, view.ContentHash, view.ZoneId);
            snapshot.IsFull = (flags & Wire.TickFlag.Full) != 0;
            if (snapshot.IsFull)
            {
                previousTick = from.Varint();
                from.Hash(hashBytes);
                (contentHash, zoneId) = (ViewHash.Format(from.Hash()), from.Text());
            }
            ulong? viewHash = (flags & Wire.TickFlag.ViewHash) != 0 ? from.Hash() : null;
            var moves = BlockIf(flags & Wire.TickFlag.Moves, ref from);
            var details = BlockIf(flags & Wire.TickFlag.Details, ref from);
            var confirmations = BlockIf(flags & Wire.TickFlag.Confirmations, ref from);
            var sections = BlockIf(flags & Wire.TickFlag.Sections, ref from);
            snapshot.WasHeld = HasSnapshot(from);

            if (snapshot.IsFull) ReplaceEntities(details, zoneId != view.ZoneId);
            else (list ?? throw Reader.Malformed("a delta comes before any full snapshot")).Read(moves, details);
            if (isRelay && !snapshot.IsFull && receiver.MapWalls is { } walls) view.WalkOrders(walls);
            var hasPositions = ReadSections(sections);
            snapshot.Confirmations.Clear();
            while (confirmations.HasMore)
            {
                snapshot.Confirmations.Add(Records.ReadConfirmation(confirmations.Block(), previousTick + 1));
            }
            (view.TickId, view.StateHash, view.ContentHash, view.ZoneId) = (previousTick + 1, stateHash, contentHash, zoneId);
            snapshot.HashMatches = viewHash is null ? null : viewHash == view.Hash(!isRelay || snapshot.IsFull || hasPositions);
            receiver.Receive(snapshot);
            view.ForgetChanges();
        }

        private void ReplaceEntities(Reader details, bool isNewZone)
        {
            // In another zone, only players' ids still name the same things.
            if (isNewZone) view.RemoveWhere(it => it.Kind != "player");
            var fresh = list = new EntityList(view);
            fresh.Read(default, details);
            view.RemoveWhere(it => !fresh.Has(it));
            view.TickRate = Walk.UsualTickRate;
        }

        /// <summary>Whether `positions` were among them.</summary>
        private bool ReadSections(Reader sections)
        {
            var hasPositions = false;
            while (sections.HasMore)
            {
                var (tag, block) = (sections.Byte(), sections.Block());
                switch (tag)
                {
                    case Wire.Section.Own: view.SetSelf(block.Json(), snapshot.IsFull); break;
                    case Wire.Section.World: view.SetWorld(block.Json()); break;
                    case Wire.Section.TickRate: view.TickRate = (int)Math.Clamp(block.Varint(), 1, 1000); break;
                    case Wire.Section.Positions:
                        list?.ReadPositions(block);
                        hasPositions = true;
                        break;
                }
            }
            return hasPositions;
        }
    }
}
