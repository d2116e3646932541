fn intent_build(player, arguments) {
    for x in 22..26 {
        if can_place("crate", x, 22) { place("crate", x, 22).set_state("shut"); }
    }
    set_tile(23, 18, "lava");
    for y in 16..24 { set_tile(26, y, "bridge"); }
    player.set("mood", #{ word: "très fier", depth: [1, -2, true] });
    player.set("secrets", ["trout"]);
    player.set_team("blue");
    send(player, "built", #{ text: "Voilà 🧱", grams: 300 });
    broadcast(player, "cheered", ());
    open_panel(player, "plans");
}

fn panel_plans(player, subject) {
    #{ title: "Plans", rows: ["Crates and a bridge.", #{ button: "Clear", intent: "clear" }] }
}

fn intent_clear(player, arguments) {
    for crate in nearby(23, 22, 4, #{ template: "crate" }) { despawn(crate); }
    set_tile(23, 18, ());
    player.set("mood", ());
    player.set_team(());
    close_panel(player);
}

fn intent_go_home(player, arguments) {
    teleport(player, 20, 20);
}

fn intent_suffer(player, arguments) {
    hurt(player, arguments.points, player);
}

// Together they are more than one WebSocket message holds.
fn intent_post_signs(player, arguments) {
    for x in 10..30 {
        if !can_place("sign", x, 12) { continue; }
        let words = `sign ${x} `;
        words.pad(700, "é");
        place("sign", x, 12).set("words", words);
    }
}
