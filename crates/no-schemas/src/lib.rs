//! Stands in for `schemars` in builds that make no JSON schemas. Only tests need them, to write the
//! contracts that the server embeds, and they are slow to compile.

use proc_macro::TokenStream;

/// Derives nothing.
#[proc_macro_derive(JsonSchema, attributes(schemars))]
pub fn json_schema(_: TokenStream) -> TokenStream {
    TokenStream::new()
}
