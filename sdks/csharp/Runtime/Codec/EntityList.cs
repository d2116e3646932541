using System.Collections.Generic;

namespace Truetick
{
    /// <summary>Folds a snapshot's moves and details straight into the view's entities.</summary>
    internal sealed class EntityList
    {
        private const int NoOp = -1;
        private readonly View view;
        private readonly List<Entity> listed = new();
        private readonly HashSet<string> ids = new();
        private readonly Reader?[] looks = new Reader?[Wire.EnterFlag.MaxLooks + 1];
        /// <summary>Of the orders of those who enter.</summary>
        private int speed;

        internal EntityList(View view)
        {
            this.view = view;
            looks[0] = default(Reader);
        }

        internal bool Has(Entity entity) => ids.Contains(entity.Id);

        internal void Read(Reader bits, Reader details)
        {
            var (kept, skipped) = (0, 0);
            for (var index = 0; index < listed.Count; index++)
            {
                var entity = listed[index];
                entity.IsPlaced = false;
                entity.Correction = default;
                var op = skipped > 0 ? NoOp : ReadOp(ref bits);
                for (; op is Wire.Op.Face or Wire.Op.Fields; op = ReadOp(ref bits))
                {
                    view.MarkChanged(entity);
                    if (op == Wire.Op.Face) entity.Direction = bits.Bits(Wire.Width.Direction);
                    else ReadFields(entity, details.Block());
                }
                if (op == Wire.Op.Leave)
                {
                    ids.Remove(entity.Id);
                    view.Remove(entity);
                    continue;
                }
                if (op == Wire.Op.Skip) skipped = Wire.Op.LeastSkipped + bits.Bits(Wire.Width.Skip);
                else if (op != NoOp) ReadLastOp(entity, op, ref bits);
                if (skipped > 0) skipped--;
                if (entity.Stride.Step != default)
                {
                    entity.At += entity.Stride.Step;
                    view.MarkChanged(entity);
                }
                if (kept != index) listed[kept] = entity;
                kept++;
            }
            listed.RemoveRange(kept, listed.Count - kept);
            while (details.HasMore) Enter(ref details);
        }

        internal void ReadPositions(Reader block)
        {
            Position at = default;
            foreach (var entity in listed)
            {
                if (!entity.IsCharacter) continue;
                at += block.Point();
                if (at == entity.At) continue;
                (entity.Correction, entity.At) = ((at - entity.At).ToUnits(), at);
                view.MarkChanged(entity);
            }
        }

        private static int ReadOp(ref Reader bits)
        {
            if (bits.Bits(1) == 0) return NoOp;
            var op = bits.Bits(2);
            if (op >= 2) op = 2 * op - 2 + bits.Bits(1);
            return op == 5 ? op + bits.Bits(3) : op;
        }

        private static void ReadFields(Entity entity, Reader fields)
        {
            Position? fraction = null;
            while (fields.HasMore)
            {
                var (number, value, maybeBlock) = fields.Field();
                var block = maybeBlock.GetValueOrDefault();
                switch (number)
                {
                    case Wire.PoseField.Direction:
                        entity.Direction = (ushort)value.AsLong();
                        break;
                    case Wire.PoseField.Pace:
                        entity.Stride.Pace = (int)value.AsLong();
                        break;
                    case Wire.PoseField.Order:
                        entity.Target = maybeBlock is null ? null : block.Point();
                        entity.Speed = maybeBlock is null ? 0 : block.Signed();
                        break;
                    case Wire.PoseField.Fraction:
                        fraction = maybeBlock is null ? default : new Position(block.Varint(), block.Varint());
                        break;
                    case Wire.PoseField.Position:
                        // A fraction belongs to the position that it came with.
                        (entity.At, entity.IsPlaced, entity.Fraction) = (block.Point(), true, default);
                        entity.Stride.SetStep(default);
                        break;
                    default:
                        entity.SetField(number, value);
                        entity.FieldsHash = null;
                        break;
                }
            }
            entity.Fraction = fraction ?? entity.Fraction;
        }

        private void ReadLastOp(Entity entity, int op, ref Reader bits)
        {
            if (op is Wire.Op.Turn or Wire.Op.OddTurn or Wire.Op.Order)
            {
                entity.Direction = bits.Bits(Wire.Width.Direction);
                view.MarkChanged(entity);
            }
            if (op != Wire.Op.Order) entity.Stride.SetStep(entity.Stride.ReadStep(op, entity.Direction, ref bits));
            else if (entity.Target is { } target) entity.Target = target + bits.BitPair(Wire.Width.Target);
            else throw Reader.Malformed("a change of an order that is not there");
        }

        private void Enter(ref Reader from)
        {
            var (id, header) = (from.Text(), from.Varint());
            var number = header >> Wire.EnterFlag.LookShift;
            if (number >= looks.Length) throw Reader.Malformed("too many looks");
            if ((header & Wire.EnterFlag.NewLook) != 0) looks[number] = from.Block().Copy();
            var look = looks[number] ?? throw Reader.Malformed("an unknown look");
            if (!ids.Add(id)) throw Reader.Malformed("an entity enters twice");

            var entity = view.Enter(id);
            listed.Add(entity);
            (entity.At, entity.Direction, entity.IsPlaced) = (from.Point(), (ushort)from.Varint(), true);
            var hasStride = (header & Wire.EnterFlag.Stride) != 0;
            entity.Stride.Step = hasStride ? from.Point() : default;
            var rest = hasStride ? (int)from.Varint() : 0;
            entity.Stride.Sway = new Position((rest & 1) != 0 ? 1 : -1, (rest & 2) != 0 ? 1 : -1);
            entity.Stride.Pace = rest >> 2;
            if ((header & Wire.EnterFlag.NewSpeed) != 0) speed = from.Signed();
            if ((header & Wire.EnterFlag.Order) != 0) (entity.Target, entity.Speed) = (entity.At + from.Point(), speed);
            ReadFields(entity, look);
            ReadFields(entity, from.Block());
        }
    }
}
