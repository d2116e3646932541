fn intent_enter_hall(player, arguments) {
    travel(player, "hall");
}

fn intent_open_form(player, arguments) {
    open_panel(player, "form");
}

fn panel_form(player, subject) {
    #{
        title: "Order",
        rows: [
            #{ field: "note", label: "Note", value: "crusty" },
            #{ field: "count", label: "Loaves", value: 2 },
            #{ field: "sliced", label: "Sliced", value: true },
            #{ button: "Order", intent: "order", arguments: #{ form: 7 } },
            #{ slots: player, label: "Bag", intent: "show" },
        ],
    }
}

fn intent_order(player, arguments) {
    send(player, "ordered", `${arguments.form}: ${arguments.count} ${arguments.note} ${arguments.sliced}`);
}

fn intent_show(player, arguments) {
    send(player, "shown", `${arguments.item.quantity} shown`);
}
