//! An XML element or a JSON object. Tiled's two formats mostly use the same names, so one reader
//! serves both through this.

use super::properties::Properties;
use crate::folder::Source;
use crate::problems::{Place, Problem, quoted};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use truetick_sim::VecMap;

const RESAVE: &str = "open the file in Tiled and save it again";
/// Far more than the deepest groups and class properties need.
const MAX_XML_DEPTH: usize = 64;
/// Far outside any map, and small enough that sums stay exact.
const MAX_PIXELS: f64 = 1e12;

pub(super) struct Node<'a> {
    source: &'a Source,
    offset: usize,
    form: Form<'a>,
}

enum Form<'a> {
    Xml(roxmltree::Node<'a, 'a>),
    /// Values stay slices of the file: that gives their lines, and keeps tile arrays small.
    Json(VecMap<String, &'a RawValue>),
}

/// Parses a file whose root is a `map`, `tileset` or `template`, and hands that to `read`.
pub(super) fn parse<T>(
    source: &Source,
    kind: &str,
    read: impl FnOnce(&Node) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let wrong_kind = |found: &str| {
        let cause = format!("this is not a Tiled {kind}{found}");
        source.place(0).problem(cause, format!("name a {kind} that Tiled saved as XML or JSON"))
    };
    let malformed = |line: usize, error: &dyn Display| {
        Place::line(&source.shown, line)
            .problem(format!("this {kind} is malformed: {error}"), RESAVE)
    };
    let document;
    let root = match source.text.trim_start().chars().next() {
        Some('<') => {
            check_xml_nesting(source)?;
            let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
            document = roxmltree::Document::parse_with_options(&source.text, options)
                .map_err(|error| malformed(error.pos().row as usize, &error))?;
            Node::xml(source, document.root_element())
        }
        Some('{') => {
            let fields = serde_json::from_str(&source.text)
                .map_err(|error| malformed(error.line(), &error))?;
            Node { source, offset: 0, form: Form::Json(fields) }
        }
        _ => return Err(wrong_kind("")),
    };
    match root.kind() {
        Some(found) if found != kind => Err(wrong_kind(&format!(" but a {}", quoted(&found)))),
        _ => read(&root),
    }
}

/// The XML parser recurses for each element, so a deep file would overflow the stack.
fn check_xml_nesting(source: &Source) -> Result<(), Problem> {
    let (mut rest, mut depth) = (source.text.as_str(), 0_usize);
    while let Some(start) = rest.find('<') {
        rest = &rest[start..];
        let refuse = |cause: String| {
            Err(source.place(source.text.len() - rest.len()).problem(cause, RESAVE))
        };
        let skipped = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
        if let Some((open, close)) = skipped.iter().find(|(open, _)| rest.starts_with(open)) {
            rest = rest[open.len()..].split_once(close).map_or("", |(_, after)| after);
            continue;
        }
        let mut quote = None;
        let end = rest.find(|c: char| {
            if quote == Some(c) {
                quote = None;
            } else if quote.is_none() && matches!(c, '"' | '\'') {
                quote = Some(c);
            }
            quote.is_none() && c == '>'
        });
        let tag = &rest[..end.unwrap_or(rest.len())];
        if tag.starts_with("<!") && tag.contains('[') {
            return refuse("XML entity definitions are not supported".into());
        } else if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !tag.ends_with('/') && !tag.starts_with("<!") {
            depth += 1;
        }
        if depth > MAX_XML_DEPTH {
            return refuse(format!("elements are nested deeper than the limit of {MAX_XML_DEPTH}"));
        }
        rest = &rest[tag.len()..];
    }
    Ok(())
}

/// Scripts that rewrite a JSON map often turn `2` into `2.0`.
pub(super) fn without_zero_fraction(number: &str) -> &str {
    number.strip_suffix(".0").unwrap_or(number)
}

impl<'a> Node<'a> {
    fn xml(source: &'a Source, element: roxmltree::Node<'a, 'a>) -> Self {
        Self { source, offset: element.range().start, form: Form::Xml(element) }
    }

    fn json(&self, key: &str, raw: &'a RawValue) -> Result<Self, Problem> {
        let fields = serde_json::from_str(raw.get()).map_err(|_| self.wrong_type(key))?;
        let offset = raw.get().as_ptr().addr() - self.source.text.as_ptr().addr();
        Ok(Self { source: self.source, offset, form: Form::Json(fields) })
    }

    fn wrong_type(&self, key: &str) -> Problem {
        self.problem(format!("`{key}` does not have the form that Tiled writes"))
    }

    pub(super) fn place(&self) -> Place {
        self.source.place(self.offset)
    }

    /// For what Tiled itself would never write.
    pub(super) fn problem(&self, cause: impl Into<String>) -> Problem {
        self.place().problem(cause, RESAVE)
    }

    pub(super) fn element(&self) -> Option<roxmltree::Node<'a, 'a>> {
        match self.form {
            Form::Xml(element) => Some(element),
            Form::Json(_) => None,
        }
    }

    /// An element's tag, or an object's `type`.
    pub(super) fn kind(&self) -> Option<Cow<'a, str>> {
        self.element().map(|element| element.tag_name().name().into()).or_else(|| self.text("type"))
    }

    /// An attribute or a field. JSON other than a string comes as it is written.
    pub(super) fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        match &self.form {
            Form::Xml(element) => element.attribute(key).map(Cow::Borrowed),
            Form::Json(fields) => match fields.get(key).copied()?.get() {
                "null" => None,
                raw if raw.starts_with('"') => serde_json::from_str(raw).ok().map(Cow::Owned),
                raw => Some(Cow::Borrowed(raw)),
            },
        }
    }

    pub(super) fn flag(&self, key: &str) -> Option<bool> {
        self.text(key).map(|text| matches!(&*text, "1" | "true"))
    }

    /// Tiled 1.9 alone wrote `class` where other versions write `type`.
    pub(super) fn class(&self) -> Option<String> {
        let mut stated = ["class", "type"].into_iter().filter_map(|key| self.text(key));
        stated.find(|class| !class.is_empty()).map(Cow::into_owned)
    }

    pub(super) fn number<T>(
        &self,
        key: &str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, Problem>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(text) = self.text(key) else { return Ok(None) };
        let number =
            without_zero_fraction(text.trim()).parse().ok().filter(|number| range.contains(number));
        number.map(Some).ok_or_else(|| {
            let help = format!("the limit is a number from {} to {}", range.start(), range.end());
            self.place().problem(format!("`{key}` cannot be {}", quoted(&text)), help)
        })
    }

    pub(super) fn need<T>(&self, key: &str, range: RangeInclusive<T>) -> Result<T, Problem>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.number(key, range)?.ok_or_else(|| self.problem(format!("`{key}` is missing")))
    }

    /// Two lengths in pixels, such as `x` and `y`.
    pub(super) fn pixels(&self, keys: [&str; 2], default: [f64; 2]) -> Result<[f64; 2], Problem> {
        let [x, y] = keys.map(|key| self.number(key, -MAX_PIXELS..=MAX_PIXELS));
        Ok([x?.unwrap_or(default[0]), y?.unwrap_or(default[1])])
    }

    /// A child element, or a field that is neither false nor null.
    pub(super) fn has(&self, key: &str) -> bool {
        match &self.form {
            Form::Xml(element) => element.children().any(|child| child.has_tag_name(key)),
            Form::Json(_) => self.text(key).is_some_and(|text| text != "false"),
        }
    }

    pub(super) fn child(&self, key: &str) -> Result<Option<Self>, Problem> {
        match &self.form {
            Form::Xml(_) => Ok(self.children(&[key], key)?.into_iter().next()),
            Form::Json(fields) => fields.get(key).map(|raw| self.json(key, raw)).transpose(),
        }
    }

    /// An element that only XML has. In JSON, what it holds lies in the parent itself.
    pub(super) fn xml_child(&self, tag: &str) -> Result<Option<Self>, Problem> {
        if self.element().is_some() { self.child(tag) } else { Ok(None) }
    }

    /// The child elements with one of these tags, or the objects in the array under `key`.
    pub(super) fn children(&self, tags: &[&str], key: &str) -> Result<Vec<Self>, Problem> {
        match &self.form {
            Form::Xml(element) => {
                let wanted = element.children().filter(|c| tags.contains(&c.tag_name().name()));
                Ok(wanted.map(|child| Self::xml(self.source, child)).collect())
            }
            Form::Json(fields) => {
                let Some(&raw) = fields.get(key) else { return Ok(Vec::new()) };
                let list: Option<Vec<&RawValue>> =
                    serde_json::from_str(raw.get()).map_err(|_| self.wrong_type(key))?;
                list.into_iter().flatten().map(|raw| self.json(key, raw)).collect()
            }
        }
    }

    /// The fields of the JSON object under `key`, which is how Tiled before 1.2 wrote lists.
    pub(super) fn keyed(&self, key: &str) -> Result<Option<Vec<(String, Self)>>, Problem> {
        let Some(Form::Json(fields)) = self.old_list(key).map(|list| list.form) else {
            return Ok(None);
        };
        fields.into_iter().map(|(name, raw)| Ok(Some((name, self.json(key, raw)?)))).collect()
    }

    fn old_list(&self, key: &str) -> Option<Self> {
        self.element().is_none().then(|| self.child(key).ok().flatten()).flatten()
    }

    /// This JSON object's own fields, as properties.
    pub(super) fn fields_as_properties(&self) -> Properties {
        let Form::Json(fields) = &self.form else { return Properties::default() };
        Properties::new(fields.keys().filter_map(|name| Some((name, self.text(name)?))))
    }

    pub(super) fn properties(&self) -> Result<Properties, Problem> {
        if let Some(old) = self.old_list("properties") {
            return Ok(old.fields_as_properties());
        }
        let wrapper = self.xml_child("properties")?;
        let list = wrapper.as_ref().unwrap_or(self).children(&["property"], "properties")?;
        let property = |node: &Self| {
            let value = node.text("value").or_else(|| node.element()?.text().map(Cow::Borrowed));
            node.text("name").zip(value)
        };
        Ok(Properties::new(list.iter().filter_map(property)))
    }
}

pub(super) fn within_limit(
    count: usize,
    most: usize,
    what: &str,
    node: &Node,
) -> Result<(), Problem> {
    if count <= most {
        return Ok(());
    }
    let cause = format!("the map has more {what} than the limit of {most}");
    Err(node.place().problem(cause, "use fewer, or split the map into zones"))
}
