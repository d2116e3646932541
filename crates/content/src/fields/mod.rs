//! Reads TOML key by key. Serde would stop at the first mistake, and this finds them all.

mod table;
mod value;

pub(crate) use table::Table;
pub(crate) use value::{MAX_NAME_CHARS, Value};

use crate::catalog::{Catalog, Kind};
use crate::folder::Source;
use crate::missing_file::BACKSLASH_HELP;
use crate::problems::Report;
use toml::Spanned;
use toml::de::DeValue;
use truetick_sim::TickRate;

/// One parsed TOML file.
pub(crate) struct Document<'a> {
    source: &'a Source,
    root: Spanned<DeValue<'a>>,
    /// With a syntax error its ids still count, so that other files do not echo the mistake.
    pub(crate) is_sound: bool,
}

impl<'a> Document<'a> {
    pub(crate) fn parse(source: &'a Source, report: &Report) -> Self {
        let (root, errors) = toml::de::DeTable::parse_recoverable(&source.text);
        let offset = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
        // The parser's later errors mostly follow from its first.
        if let Some(error) = errors.iter().min_by_key(|error| offset(error)) {
            let cause = format!("this is not valid TOML: {}", error.message());
            let help = syntax_help(&source.text, offset(error));
            report.add(source.place(offset(error)).problem(cause, help));
            report.note_gap();
        }
        let root = Spanned::new(0..0, DeValue::Table(root.into_inner()));
        Self { source, root, is_sound: errors.is_empty() }
    }

    pub(crate) fn declare(&self, kind: Kind, catalog: &mut Catalog, report: &Report) {
        let definitions = self.root.get_ref().get(kind.table).and_then(|t| t.get_ref().as_table());
        for (id, _) in definitions.into_iter().flatten() {
            report.keep(catalog.declare(kind, id.get_ref(), self.source.place(id.span().start)));
        }
    }

    pub(crate) fn states(&self, table: &str, key: &str) -> bool {
        self.root.get_ref().get(table).is_some_and(|table| table.get_ref().get(key).is_some())
    }

    pub(crate) fn has_fast_zone(&self, catalog: &Catalog) -> bool {
        // Any problems are reported when the zones are read.
        let ignored = Report::default();
        let zones = self.root(catalog, &ignored).get("zones").map(|it| it.entries());
        let mut rates = zones.into_iter().flatten().map(|(_, zone)| Table::new(zone).tick_rate());
        rates.any(|rate| rate > TickRate::Ten)
    }

    pub(crate) fn root(&'a self, catalog: &'a Catalog, report: &'a Report) -> Table<'a> {
        let path = String::new();
        Table::new(Value { source: self.source, catalog, report, path, raw: &self.root })
    }
}

/// Text pasted from a web page brings characters that look like the right ones.
fn syntax_help(text: &str, offset: usize) -> &'static str {
    let line_start =
        text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    if line.contains('\u{A0}') {
        "replace the no-break space on this line with a plain one"
    } else if line.starts_with("```") {
        "remove the Markdown fence: the lines that begin with ```"
    } else if line.contains(['“', '”']) {
        "use straight quotes around text, not curly ones"
    } else if line.contains('\\') && line.contains('"') {
        BACKSLASH_HELP
    } else {
        "check the quotes, commas and brackets here, and that no key comes twice"
    }
}
