fn intent_form(player, arguments) {
    open_panel(player, "form");
}

fn panel_form(player, subject) {
    #{
        title: "Form",
        rows: [
            [
                #{ field: "words", value: "none" },
                #{ field: "copies", value: 2 },
                #{ field: "urgent", value: true },
                #{ field: "unused" },
            ],
            #{ button: "Sign", intent: "sign", arguments: #{ desk: 7 } },
        ],
    }
}

fn intent_sign(player, arguments) {
    send(player, "signed", arguments);
}
