using System;

namespace Truetick
{
    /// <summary>Confirmations, and the events that have records of their own, as JSON would carry them.</summary>
    internal static class Records
    {
        /// <summary>Null for a record of a later version.</summary>
        internal static JsonValue? ReadMessage(int record, Reader body, long tick)
        {
            if (record == Wire.Record.Json) return body.Json();
            var read = record is Wire.Record.Action or Wire.Record.UnstampedAction
                ? ("action", ReadAction(body, tick, record == Wire.Record.Action))
                : Wire.ReadEvent(record, ref body);
            if (read is not var (type, data)) return null;
            var payload = JsonValue.NewObject().With("eventType", type).With("data", data);
            return JsonValue.NewObject().With("type", "event").With("tickId", tick).With("payload", payload);
        }

        internal static Confirmation ReadConfirmation(Reader block, long tick)
        {
            var flags = block.Byte();
            var json = JsonValue.NewObject().With("clientIntentId", block.Text());
            if ((flags & Wire.ConfirmationFlag.EarlierTick) != 0) tick = block.Varint();
            json.With("serverTruth", ReadTruth(ref block, tick, (flags & Wire.ConfirmationFlag.Unstamped) == 0));
            var isRefused = (flags & Wire.ConfirmationFlag.Refused) != 0;
            json.With("success", !isRefused).With("reason", isRefused ? block.Text() : null);
            if ((flags & Wire.ConfirmationFlag.Cooldown) != 0) json.With("cooldownRemainingTicks", block.Varint());
            return new Confirmation(json);
        }

        private static JsonValue ReadTruth(ref Reader block, long tick, bool isStamped) => JsonValue.NewObject()
            .With("tickId", tick)
            .With("logicalIndex", isStamped ? block.Varint() : 0)
            .With("receivedOrder", isStamped ? block.Varint() : 0)
            .With("canonicalIntentHash", ViewHash.Format(isStamped ? block.Hash() : 0));

        private static JsonValue ReadAction(Reader body, long tick, bool isStamped)
        {
            var data = JsonValue.NewObject()
                .With("characterId", body.Text())
                .With("action", body.Text())
                .With("position", body.PositionJson())
                .With("serverTruth", ReadTruth(ref body, tick, isStamped));
            while (body.HasMore)
            {
                var (number, value, block) = body.Field();
                switch (number)
                {
                    case Wire.ActionField.Target: data.With("target", block?.PositionJson()); break;
                    case Wire.ActionField.TargetId: data.With("targetId", value); break;
                    case Wire.ActionField.SkillId: data.With("skillId", value); break;
                    case Wire.ActionField.InteractionType: data.With("interactionType", value); break;
                    case Wire.ActionField.SubAction: data.With("subAction", value); break;
                }
            }
            return data;
        }
    }
}
