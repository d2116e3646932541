//! What every language is told of a world.

use truetick_sim::content::{ArgumentKind, Content, Visibility};

/// By kind.
pub(super) fn ids(content: &Content) -> [(&'static str, Vec<String>); 10] {
    fn all(ids: impl Iterator<Item = impl ToString>) -> Vec<String> {
        ids.map(|it| it.to_string()).collect()
    }
    [
        ("item", all(content.items.keys())),
        ("skill", all(content.skills.keys())),
        ("effect", all(content.effects.keys())),
        ("creature", all(content.creatures.keys())),
        ("resource", all(content.resources.keys())),
        ("object", all(content.objects.keys())),
        ("tile", all(content.tiles.keys())),
        ("quest", all(content.quests.keys())),
        ("stat", all(content.stats.keys())),
        ("zone", all(content.maps.keys())),
    ]
}

/// Each with its type, if it states one.
pub(super) fn fields(
    content: &Content,
    wanted: Visibility,
) -> impl Iterator<Item = (&str, Option<&ArgumentKind>)> {
    let declared = content.scripting.fields.iter().filter(move |(_, shown)| **shown == wanted);
    declared.map(|(name, _)| (name.as_str(), content.scripting.field_types.get(name)))
}

pub(super) const FIELD_GROUPS: [(&str, Visibility); 2] =
    [("PublicFields", Visibility::Public), ("PrivateFields", Visibility::Private)];
