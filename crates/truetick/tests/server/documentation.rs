//! What the documentation must keep up with.

use truetick_sim::Refusal;

#[test]
fn the_protocol_page_lists_every_refusal() {
    let page = include_str!("../../../../docs/protocol.md");
    for code in Refusal::CODES {
        assert!(page.contains(&format!("`{code}`")), "docs/protocol.md lacks `{code}`");
    }
}
