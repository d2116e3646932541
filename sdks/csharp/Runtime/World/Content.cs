using System.Collections.Generic;

namespace Truetick
{
    /// <summary>A world's public content, from `/api/content`. Lengths are in tiles.</summary>
    public sealed class Content
    {
        internal Content(JsonValue json)
        {
            Json = json;
            Items = json["items"].ToMap(it => new ItemInfo(it));
            Skills = json["skills"].ToMap(it => new SkillInfo(it));
        }

        public string ContentHash => Json["contentHash"].AsString();
        public string Name => Json["name"].AsString();
        public string Currency => Json["currency"].AsString();
        public long BagSlots => Json["bagSlots"].AsLong();
        public string BasicAttack => Json["basicAttack"].AsString();
        public double PlayerRadius => Json["playerRadius"].AsDouble();
        public double InteractRange => Json["interactRange"].AsDouble();
        public IReadOnlyDictionary<string, ItemInfo> Items { get; }
        public IReadOnlyDictionary<string, SkillInfo> Skills { get; }
        /// <summary>The whole answer, with `quests`, `creatures`, `effects`, `intents` and `zones`.</summary>
        public JsonValue Json { get; }
    }

    public sealed class ItemInfo
    {
        internal ItemInfo(JsonValue json) => Json = json;

        public string Name => Json["name"].AsString();
        public string Description => Json["description"].AsString();
        public long MaxStack => Json["maxStack"].AsLong();
        public long Value => Json["value"].AsLong();
        public bool Usable => Json["usable"].AsBool();
        /// <summary>Where it is worn, if it can be.</summary>
        public string? Slot => Json["slot"].Value as string;
        public JsonValue Json { get; }
    }

    public sealed class SkillInfo
    {
        internal SkillInfo(JsonValue json) => Json = json;

        public string Name => Json["name"].AsString();
        public string Description => Json["description"].AsString();
        /// <summary>`enemy`, `area`, `ally`, `caster`, `cone` or `line`.</summary>
        public string Targeting => Json["targeting"].AsString();
        public double Range => Json["range"].AsDouble();
        public double CooldownSeconds => Json["cooldownSeconds"].AsDouble();
        public long Mana => Json["mana"].AsLong();
        /// <summary>All of it, with `cast`, `projectile`, `dash` and `areaRadius`.</summary>
        public JsonValue Json { get; }
    }
}
