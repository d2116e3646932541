extends CanvasLayer
## The player's numbers and skills, and chat.

const LOG_LINES := 6

@export var game: Truetick

var _lines: Array[String] = []

@onready var _status: Label = $Status
@onready var _log: Label = $Log
@onready var _chat: LineEdit = $Chat


func _ready() -> void:
	_chat.text_submitted.connect(_say)
	game.status_changed.connect(_show_status)
	game.chat_received.connect(func(it: TruetickChatEvent) -> void: _quote(it.name, it.message))
	game.dialogue_opened.connect(func(it: TruetickDialogueEvent) -> void: _quote(it.name, it.text))
	game.faulted.connect(func(fault: TruetickFault) -> void: _add_line(fault.message))


func _process(_delta: float) -> void:
	if game.status != Truetick.Status.ONLINE or not game.content:
		return
	var me := game.player
	var numbers := [me.name, me.level, me.health, me.max_health, me.mana, game.own.gold]
	var text := "%s, level %d    Health %d/%d    Mana %d    Gold %d\n" % numbers
	for index: int in game.own.skills.size():
		var id := game.own.skills[index]
		var wait := " (%.1f)" % game.cooldown(id) if game.cooldown(id) > 0.0 else ""
		text += "[%d] %s%s    " % [index + 1, id.capitalize(), wait]
	_status.text = text


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_text_submit"):
		_chat.grab_focus()


func is_typing() -> bool:
	return _chat.has_focus()


func report(outcome: TruetickOutcome) -> void:
	if not outcome.success:
		_add_line(outcome.reason.capitalize())


func _say(text: String) -> void:
	if text:
		game.chat(text)
	_chat.clear()
	_chat.release_focus()


func _show_status(status: Truetick.Status, cause: TruetickOutcome) -> void:
	_status.text = "%s: %s" % [game.server, Truetick.Status.keys()[status].capitalize()]
	if cause:
		_add_line(cause.message)


func _quote(speaker: String, words: String) -> void:
	_add_line("%s: %s" % [speaker, words])


func _add_line(line: String) -> void:
	_lines.append(line)
	if _lines.size() > LOG_LINES:
		_lines.pop_front()
	_log.text = "\n".join(_lines)
