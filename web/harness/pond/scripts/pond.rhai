fn on_interact(player, target, kind) {
    if kind == "talk" { ask(target, player, "Bait?", ["No", "Yes, <b>please</b>"]); }
}

fn on_choice(player, speaker, choice) {
    if choice != "No" {
        give(player, "worm", 1);
        say(speaker, player, "Here you are.");
    }
}

fn intent_cast_line(player, arguments) {
    if count(player, "worm") == 0 { refuse("no_bait"); }
    take(player, "worm", 1);
    set(player, "catches", ["trout"]);
    send(player, "bite", #{ text: `A trout bites at ${arguments.x}, ${arguments.y}!`, grams: 300 });
}

fn intent_greet(player, arguments) {
    set(arguments.whom, "mood", "glad");
    broadcast(arguments.whom, "greeted", #{ message: "<i>Good day!</i>" });
}

fn intent_nap(player, arguments) {
    set(player, "mood", if get(player, "mood") == () { "sleepy" } else { () });
}

fn intent_sign(player, arguments) {
    broadcast(player, "signed", arguments);
}
