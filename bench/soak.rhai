// What soak.py's duellists do: each has a 60 Hz instance, tips a service there, and then goes
// on to a 60 Hz zone that all share.

fn intent_duel(player, arguments) { travel(player, open_instance("ring")); }

fn intent_tip(player, arguments) {
    give(post(player, "@jar", "tip", zone()), currency(), 2);
    travel(player, "pit");
}

fn message_tip(jar, message) {
    if message.data == "ring" { jar.set("tips", jar.get("tips", 0) + 1); }
    transfer(message, post(jar, message.sender, "change"), currency(), 1);
    transfer(message, table("tips").set(roll(0, 99), true));
}

fn message_change(player, message) { transfer(message, player); }

fn call_tips(jar, data) { jar.get("tips", 0) }
